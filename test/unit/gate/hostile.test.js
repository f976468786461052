// A pattern that backtracks on these texts takes far more processor time than each case is allowed.
import assert from "node:assert/strict";
import fc from "fast-check";
import { rejectsAnswer } from "../../../src/core/gate/judgement.ts";
import { agent, shell, user } from "../facts/support.js";
import { BAKERY, checksOf, doubts, judgeOf, SOUND } from "./support.js";

const SIZE = 30_000;
/** Processor time, which other work on the machine does not add to. */
const MOST_MILLISECONDS = 3000;
const UNITS = [
  ...[
    "a",
    " ",
    "\n",
    "\t-",
    ".",
    "a.",
    "a/",
    "a ",
    "1",
    "1.",
    "*",
    "`",
    "```\n",
    '"',
    "“",
    "'a ",
    "(",
    "[",
    "<",
    "<a ",
    "#",
    "|",
  ],
  ...["<think>\n", "<!--", "<summary>\n", "あ", "用户", "\u0301", "\ud800", "user ", "the user said ", "tests pass, "],
  ...["The user approved it. ", "committed ", "created a.js ", "## Files changed (recorded)\n- ", "agent:\n", "git "],
];
const filled = (unit) => unit.repeat(SIZE / unit.length);

function assertWellFormed({ verdict, findings }, summary) {
  assert.equal(
    verdict === "fail",
    findings.some(({ severity }) => severity === "error"),
  );
  for (const span of findings.flatMap(({ span, drop }) => [span, drop]).filter(Boolean)) {
    assert.ok(span.start >= 0 && span.start <= span.end && span.end <= summary.length, JSON.stringify(span));
  }
}

describe("hostile text", () => {
  let started;
  beforeEach(() => {
    started = process.cpuUsage();
  });
  const assertQuick = () => {
    const { user, system } = process.cpuUsage(started);
    const milliseconds = Math.round((user + system) / 1000);
    assert.ok(milliseconds < MOST_MILLISECONDS, `It took ${milliseconds} ms.`);
  };

  for (const unit of UNITS) {
    it(`${JSON.stringify(unit)} over and over is judged, as a summary and as a history`, () => {
      const text = filled(unit);
      const judge = judgeOf();
      assert.equal(judge(text).verdict, "fail");
      for (const summary of [`${SOUND} ${text}!`, `${SOUND}\n${text}x`]) assertWellFormed(judge(summary), summary);

      const history = [BAKERY, user(text), agent(text), shell(text, text), shell("npm test", text)];
      const claims = `${SOUND} The user approved a push and said "push it to the moon". It created moon.js. Tests pass.`;
      assert.ok(checksOf(claims, history).includes(doubts("invented-file")));
      assertQuick();
    });
  }

  it("thousands of different claims give a bounded number of findings", () => {
    const word = (n) => n.toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[digit]);
    const claims = Array.from({ length: 5000 }, (_, n) => `Created ${word(n)}.js for ${word(n + 9000)}.`);
    const { findings } = judgeOf()(`${SOUND}\n${claims.join("\n")}`);
    assert.ok(findings.some(rejectsAnswer));
    assert.ok(findings.length < 500, `${findings.length} findings`);
    assertQuick();
  });

  it("any mixture gives spans inside the text, and the same judgement twice", () => {
    const judge = judgeOf();
    const pieces = fc.constantFrom(
      ...UNITS,
      SOUND,
      "All tests pass.",
      "\r\n",
      "</summary>",
      "<previous-context-summary>",
    );
    const property = fc.property(fc.array(pieces, { maxLength: 30 }), (parts) => {
      const summary = parts.join("");
      const judgement = judge(summary);
      assertWellFormed(judgement, summary);
      assert.deepEqual(judgement, judgeOf()(summary));
    });
    fc.assert(property, { seed: 3, numRuns: 150 });
  });
});
