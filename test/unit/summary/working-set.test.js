import assert from "node:assert/strict";
import { findCut } from "../../../src/core/session/cut.ts";
import { agent, bulk, call, historyOf, shell, summarise, user } from "../facts/support.js";

const REQUEST = user("Receipts show the wrong tax on takeaway bread. Find out why.");
const rule = (n) =>
  `function rateOfShelf${n}(basket) {\n  const net${n} = basket.shelf${n}Total;\n  return net${n} * 0.07;\n}\n`;
const SOURCE = Array.from({ length: 300 }, (_, n) => rule(n)).join("\n");
const numbered = (text, first = 1) => text.replace(/^/gm, () => `${first++}\t`);
const read = (file_path, text, first) => call("Read", { file_path, offset: first }, numbered(text, first));
const change = (file_path, old_string, new_string) => call("Edit", { file_path, old_string, new_string });

function workingSet(messages, options) {
  const { summary, judgement } = summarise([REQUEST, bulk(), messages], options);
  assert.deepEqual(judgement.findings, []);
  return summary.split(/^## /m).find((section) => section.startsWith("Working set"));
}

describe("the working set", () => {
  it("has the part of a file that the agent named, under the numbers that its lines have", () => {
    const text = workingSet([read("src/tax.js", SOURCE), agent("`rateOfShelf140` is at fault.")], {
      maxSummaryTokens: 700,
    });
    assert.match(text, /^- File, line 5, src\/tax.js:$/m);
    assert.ok(text.includes(rule(140).trim()));
    for (const [, from, to, quoted] of text.matchAll(/\[… lines (\d+)–(\d+) …\]\n([^[`]*)\n/g)) {
      assert.equal(
        quoted,
        SOURCE.split("\n")
          .slice(from - 1, to)
          .join("\n"),
      );
    }
  });

  it("has a file's text with the later edits, and never the text that they replaced", () => {
    const text = workingSet([read("tax.js", rule(1), 20), change("tax.js", "0.07", "0.19")]);
    assert.match(
      text,
      /tax.js; with the edits since \(the last, line 6\):\n```\n\[… lines 20–23 …\]\nfunction.*0\.19/s,
    );
    assert.doesNotMatch(text, /0\.07/);
  });

  it("replays a patch on what a command showed, and renumbers what follows", () => {
    const patch =
      "*** Begin Patch\n*** Update File: tax.js\n@@\n-  return net1 * 0.07;\n+  // Eat-in.\n+  return net1 * 0.19;\n }\n*** End Patch";
    const text = workingSet([
      shell("sed -n '10,13p' tax.js", rule(1)),
      shell("sed -n '50,53p' tax.js", rule(2)),
      call("apply_patch", { input: patch }),
    ]);
    assert.match(text, /lines 10–14 .*Eat-in\.\n {2}return net1 \* 0\.19.*lines 51–54 /s);
  });

  it("gives an edit of a file that was not read with the lines around it, and a small one with what it replaced", () => {
    const text = workingSet([change("tax.js", rule(1), rule(1).replace("0.07", "0.21")), change("till.js", "7", "21")]);
    assert.match(text, /Written, line 4, tax.js:\n```\nfunction.*0\.21;\n}.*Changed, line 6, till.js:\n```\n-7\n\+21/s);
  });

  it("does not guess the place of a patch that a closing brace alone anchors", () => {
    const input = "*** Begin Patch\n*** Update File: tax.js\n@@\n }\n+export default rates;\n*** End Patch";
    assert.match(workingSet([read("tax.js", rule(1)), call("apply_patch", { input })]), /may be outdated[^}]*}\n```/);
  });

  it("leaves out what a command showed of lines that were replaced since", () => {
    const diff = shell("git diff", `+++ b/tax.js\n${rule(1).replace(/^/gm, "+")}`);
    assert.doesNotMatch(workingSet([diff, change("tax.js", rule(1), rule(2))]), /shelf1Total/);
  });

  it("marks a text whose file changed in a way that cannot be replayed, or after the cut", () => {
    const marked = /tax.js; may be outdated by a later change \(line 6\)/;
    const setAfter = (command) => workingSet([read("tax.js", rule(1)), shell(command)]);
    for (const command of ["sed -i s/7/9/ tax.js", "git pull", "git restore tax.js", "npm run format"])
      assert.match(setAfter(command), marked);
    for (const command of ["git checkout -b cents", "git restore till.js", "cargo fmt --check"])
      assert.doesNotMatch(setAfter(command), /outdated/);
    assert.match(workingSet([read("tax.js", rule(1))], { tail: change("tax.js", "0.5", "0.19") }), marked);
  });

  it("forgets a file's text once it is written anew or deleted", () => {
    const written = call("Write", { file_path: "tax.js", content: "export const flatRate = 19;" });
    for (const step of [written, shell("rm tax.js")])
      assert.doesNotMatch(workingSet([read("tax.js", rule(1)), step]), /net1/);
  });

  it("has nothing twice, and nothing that the tail has", () => {
    const again = [read("tax.js", rule(1)), shell("grep -A3 rateOfShelf1 *.js", rule(1))];
    assert.equal(workingSet(again).match(/basket\.shelf1Total/g).length, 1);
    assert.doesNotMatch(workingSet(again[0], { tail: again[1] }), /shelf1Total/);
  });

  it("has only the newest output of a command", () => {
    const text = workingSet([shell("./stock.sh", "oat: 4"), shell("./stock.sh", "oat: 9")]);
    assert.deepEqual(text.match(/oat: \d/g), ["oat: 9"]);
  });

  it("has a failure's assertion from the middle of a long log", () => {
    const log = (from) =>
      Array.from({ length: 300 }, (_, n) => `ok ${from + n} - till_case_${from + n} adds up`).join("\n");
    const failure = "not ok 301 - takeaway\nAssertionError: 7 is not 19\n    at receipts.js:88";
    const run = shell("npm test", `Exit code 1\n${log(0)}\n${failure}\n${log(302)}`, { isError: true });
    assert.ok(workingSet([run], { maxSummaryTokens: 900 }).includes("AssertionError: 7 is not 19"));
  });
});

describe("the tail", () => {
  const KEEP = { keepTurns: 8, keepTokens: 20_000 };
  const tailOf = (...messages) => {
    const context = historyOf(REQUEST, bulk(9000), user("Go on."), messages);
    return context.slice(findCut(context, KEEP));
  };
  const output = (n) => `check ${n}: pending\n`.repeat(100);

  it("is smaller if it is mostly the same call over and over", () => {
    const steps = (command) => Array.from({ length: 30 }, (_, n) => shell(command(n), output(n)));
    assert.equal(tailOf(steps((n) => `./till.sh ${n}`)).length, 61);
    const polled = tailOf(steps(() => "gh pr checks"));
    assert.deepEqual([polled.length <= 6, polled.at(-1).content], [true, output(29)]);
  });

  it("starts after a dump, unless the agent has yet to read it", () => {
    assert.equal(tailOf(bulk(), agent("Nothing there.")).length, 1);
    assert.equal(tailOf(bulk()).length, 3);
  });

  it("has no result that is too large by itself, and no image that the provider refused", () => {
    const refusal = { ...agent("The request is too large."), kind: "provider-error" };
    const shot = call("screenshot", {}, "", { attachments: [{ kind: "image", bytes: 900_000 }] });
    assert.deepEqual(tailOf(bulk(90_000)), []);
    assert.equal(tailOf(shot, refusal, user("Try again.")).filter(({ attachments }) => attachments).length, 0);
    assert.equal(tailOf(shot, agent("I see.")).length, 4);
  });
});
