import assert from "node:assert/strict";
import { applyEdits, diffSummaries } from "../../../src/engine/propose/edits.ts";

const summary = (prose, ...files) =>
  [
    `<previous-context-summary>\n${prose}\n`,
    "## Files changed (recorded)",
    ...files.map((file) => `- ${file}`),
    "</previous-context-summary>",
  ].join("\n");

const OLD = summary("Totals were wrong. The cause is tax. It is mended.", "a.js", "b.js", "c.js");
const carry = (edited, next) => applyEdits(next, diffSummaries(OLD, edited));

describe("the person's edits", () => {
  const EDITS = {
    "an added sentence": OLD.replace("wrong.", "wrong. Ask Finance."),
    "an added paragraph": OLD.replace("mended.", "mended.\n\nAsk Finance."),
    "a new first paragraph": OLD.replace("Totals", "Ask Finance.\n\nTotals"),
    "a corrected first sentence": OLD.replace("Totals", "Sums"),
    "a corrected last sentence": OLD.replace("It is mended", "It is open"),
    "a deleted first sentence": OLD.replace("Totals were wrong. ", ""),
    "a deleted last sentence": OLD.replace(" It is mended.", ""),
    "a deleted line": OLD.replace("- b.js\n", ""),
    "a moved line": OLD.replace("- a.js\n- b.js", "- b.js\n- a.js"),
    "sentences in Japanese": OLD.replace("mended.", "mended.\n税は切り捨て。確認済み。"),
  };
  for (const [name, edited] of Object.entries(EDITS)) {
    it(`carry ${name} to a summary that has grown`, () => {
      const grown = (text) => text.replace("- c.js", "- c.js\n- d.js");
      assert.deepEqual(carry(edited, grown(OLD)), { text: grown(edited), unapplied: [] });
    });
  }

  it("put a correction at the end of new prose that lacks its place", () => {
    const { text } = carry(OLD.replace("is tax", "is rounding"), summary("All new.", "a.js"));
    assert.equal(text, summary("All new.\n\nThe cause is rounding.", "a.js"));
  });

  it("keep a deletion until its line is there again", () => {
    const { text, unapplied } = carry(OLD.replace("- c.js\n", ""), summary("Short.", "a.js"));
    assert.equal(text, summary("Short.", "a.js"));
    assert.equal(applyEdits(summary("Long.", "a.js", "c.js"), unapplied).text, summary("Long.", "a.js"));
  });

  it("do not repeat a restored line that the new summary has by itself", () => {
    const next = summary("New.", "a.js", "b.js", "c.js", "d.js");
    assert.equal(carry(OLD.replace("- c.js", "- c.js\n- d.js"), next).text, next);
  });

  it("delete only the one of two equal sentences that was meant", () => {
    const twice = summary("Yes. Go on. Yes. Stop.", "a.js");
    const edits = diffSummaries(twice, twice.replace("on. Yes.", "on."));
    assert.equal(applyEdits(twice.replace("a.js", "b.js"), edits).text, summary("Yes. Go on. Stop.", "b.js"));
  });
});
