// Each agent accepts a summary that says nothing. The audit has to fail it, and an undo has to bring the history back.
import assert from "node:assert/strict";
import { auditOf } from "../support/agents/companion.js";
import { startRig } from "../support/agents/index.js";
import { assertPaired } from "../support/mock/index.js";
import { ask, assertAbsent, assertOnce, playTurn, RULE, wholeOf, writeInstructions } from "../support/sessions/real.js";

// Gemini CLI and Qwen Code refuse an empty summary themselves.
const CASES = [
  ["claude-code", ""],
  ["pi", ""],
  ["codex", ""],
  ["codex", "ok"],
  ["gemini-cli", "ok"],
  ["qwen-code", "ok"],
];

describe("the rescue of an agent's own compaction", () => {
  let rig;
  afterEach(() => rig.stop());

  /** Two turns, the agent's compaction, and one more turn. */
  async function compacted(id, summary, options) {
    rig = await startRig(id, options);
    writeInstructions(rig);
    const played = [await playTurn(rig, 1), await playTurn(rig, 2, { steps: 1 })];
    await rig.agent.compact(summary);
    played.push(await playTurn(rig, 3, { steps: 0 }));
    assertAbsent(played[2].request, [played[0].answer]);
    return played;
  }

  async function assertResumes(present, absent = []) {
    const asked = rig.mock.summaries.length;
    const { request } = await playTurn(rig, 4, { steps: 0 });
    assertPaired(request);
    assertOnce(request, [RULE, ...present]);
    assertAbsent(request, absent);
    assert.equal(rig.mock.summaries.length, asked, "the agent compacted again");
  }

  for (const [id, summary] of CASES) {
    it(`fails and undoes ${id}'s ${summary ? "one-word" : "empty"} summary`, async () => {
      const played = await compacted(id, summary);
      assert.deepEqual(await auditOf(rig), ["agent fail"]);
      assert.equal((await ask(rig, "undo")).outcome, "undone");
      await assertResumes(wholeOf(...played));
    });
  }

  it("calls Codex's encrypted summary unreadable, and undoes it", async () => {
    const played = await compacted("codex", "Sealed.", { provider: "openai" });
    assert.deepEqual(await auditOf(rig), ["agent unreadable"]);
    assert.equal((await ask(rig, "undo")).outcome, "undone");
    await assertResumes(wholeOf(...played));
    assert.ok(!rig.mock.lastTurn.body.input.some(({ type }) => type === "compaction"));
  });

  it("folds after Codex's encrypted summary, from the original lines", async () => {
    const played = await compacted("codex", "Sealed.", { provider: "openai" });
    await playTurn(rig, 5);
    const { outcome, summary } = await ask(rig, "compact", "--commit", "--keep-turns", 0);
    assert.equal(outcome, "committed");
    assert.ok(summary.includes(played[0].prompt));
    // Codex keeps the prompts, but these replies and calls are only in the lines before its summary.
    assert.match(summary, /(cause in|code for) task [12]\b|part-[12]-\d-1\.js/);
    await assertResumes([summary], played[0].outputs);
  });
});
