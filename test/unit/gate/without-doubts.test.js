import assert from "node:assert/strict";
import { withoutDoubts } from "../../../src/core/gate/without-doubts.ts";
import { summarise } from "../facts/support.js";
import { BAKERY, SOUND } from "./support.js";

const [FILE, PUSH] = ["It also created money.js.", "The branch was pushed to origin."];

/** The prose with its record, mended. */
function mend(prose) {
  const { summary, judge } = summarise(BAKERY, { prose });
  const mended = withoutDoubts(summary, judge);
  assert.deepEqual(mended.judgement, judge(mended.summary));
  return { ...mended, given: summary, verdict: mended.judgement.verdict };
}

describe("dropping doubts", () => {
  for (const [name, prose] of Object.entries({
    "at both ends of a paragraph": `${FILE} ${SOUND} ${PUSH}`,
    "side by side": `${SOUND} ${FILE} ${PUSH}`,
    "under headings of their own": `${SOUND}\n\n## Files\n- ${FILE}\n\n## State\n- ${PUSH}`,
    "that make up a whole list": `${SOUND}\n\n## State\n- ${FILE}\n- ${PUSH}`,
  })) {
    it(`takes out sentences ${name}, and the rest passes`, () => {
      const { summary, verdict, dropped } = mend(prose);
      assert.equal(verdict, "pass");
      assert.equal(summary, mend(SOUND).given);
      assert.deepEqual(dropped, [FILE, PUSH]);
    });
  }

  for (const [name, prose, expected] of [
    ["a sound summary", SOUND, "pass"],
    ["an error", `${SOUND} All tests pass.`, "fail"],
    ["a doubt about the whole prose", "Sure, I'll fix the refund rounding next. Let me open the invoice.", "lossy"],
  ]) {
    it(`leaves ${name} as it is`, () => {
      const { summary, given, verdict, dropped } = mend(prose);
      assert.deepEqual([summary, verdict, dropped], [given, expected, []]);
    });
  }

  it("gives a text that cannot be committed if no prose is left", () => {
    const { judgement } = mend("The agent moved the rounding of wholesale invoice totals to money.js.");
    assert.deepEqual([judgement.verdict, judgement.committable], ["fail", false]);
  });
});
