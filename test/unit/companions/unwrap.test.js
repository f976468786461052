import assert from "node:assert/strict";
import { unwrap } from "../../../src/agents/claude-code/unwrap.ts";

const LEAD = "This session is being continued from a previous conversation that ran out of context.\n\n";
const TOOLS = "<system-reminder>\n<tools-used-before-summary>Read</tools-used-before-summary>\n</system-reminder>\n";
const MARKER = "<artifact-content-authored-by-others/>\n";
const POINTER = "\n\nIf you need specific details from before compaction, read the full transcript at: /a.jsonl";

describe("Claude Code's frame around a summary", () => {
  const FRAMES = {
    "a note of the tools used": `${LEAD}${TOOLS}Summary:\nok${POINTER}`,
    "markers around its opening": `${MARKER}${LEAD}${MARKER}${TOOLS}Summary:\nok`,
    "closing words that we have never seen": `${LEAD}Summary:\nok${POINTER}\n\nA later version adds this sentence.`,
    "no pointer to a transcript": `${LEAD}ok\n\nThe messages after this summary are the most recent messages.`,
  };
  for (const [name, framed] of Object.entries(FRAMES)) {
    it(`is removed whole when it has ${name}`, () => assert.equal(unwrap(framed), "ok"));
  }

  it("leaves what the model wrote after quoting an earlier frame", () => {
    const written = `It began with:${POINTER}\n\nThen the rounding was mended.`;
    assert.equal(unwrap(`${LEAD}Summary:\n${written}${POINTER}`), written);
  });
});
