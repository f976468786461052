// Folds and undos from outside, taken into the running agent.
import assert from "node:assert/strict";
import { auditOf, playLive, rigForEach } from "../support/agents/companion.js";
import { foldcheck } from "../support/cli.js";
import { assertPaired } from "../support/mock/index.js";
import { ask, assertAbsent, assertOnce, playTurn, wholeOf } from "../support/sessions/real.js";
import { until } from "../support/until.js";

const WINDOWS = { pi: 100_000, "claude-code": 1_000_000 };

for (const id of ["pi", "claude-code"]) {
  describe(`a running ${id} with its companion`, () => {
    const rig = rigForEach(id);
    let live;
    let first;
    let second;
    beforeEach(async () => {
      live = await rig.agent.open();
      first = await playLive(rig, live, 1, { steps: 3, calls: 2 });
      second = await playLive(rig, live, 2, { steps: 2, calls: 2, resultChars: 2000 });
    });
    const fold = (turns = 1) => ask(rig, "compact", "--commit", "--keep-turns", turns);

    /** Resumes with no companion, and gives the first request. */
    async function restart(number) {
      await live.close();
      rig.agent.args = [];
      const { request } = await playTurn(rig, number, { steps: 0 });
      assertPaired(request);
      return request;
    }

    it("announces its session and window, until it crashes", async () => {
      const status = await ask(rig, "status");
      assert.deepEqual([status.live, status.protected, status.windowSource], [true, true, "session"]);
      assert.equal(status.window, WINDOWS[id]);
      await live.crash();
      assert.equal((await ask(rig, "status")).protected, false);
      assert.equal((await fold()).outcome, "committed");
    });

    it("sends a fold from outside with its next request, and after a restart", async () => {
      const { outcome, summary } = await fold();
      assert.equal(outcome, "committed");
      const third = await playLive(rig, live, 3);
      assertPaired(third.request);
      assertOnce(third.request, [summary, ...wholeOf(second)]);
      assertAbsent(third.request, first.outputs);
      assert.deepEqual(await auditOf(rig), ["foldcheck pass"]);

      const resumed = await restart(4);
      assertOnce(resumed, [summary, ...wholeOf(second, third)]);
      assertAbsent(resumed, first.outputs);
      assert.equal(rig.mock.summaries.length, 0);
    });

    it("keeps the later turn through fold, turn and undo, and after a restart", async () => {
      await fold();
      const third = await playLive(rig, live, 3, { steps: 1 });
      assert.equal((await ask(rig, "undo")).outcome, "undone");
      const fourth = await playLive(rig, live, 4);
      assertPaired(fourth.request);
      assertOnce(fourth.request, wholeOf(first, second, third));
      assertAbsent(fourth.request, ["previous-context-summary"]);
      assert.equal((await ask(rig, "undo")).outcome, "nothing-to-do");
      assert.deepEqual(await auditOf(rig), ["foldcheck pass"]);

      const resumed = await restart(5);
      assertOnce(resumed, wholeOf(first, second, third, fourth));
      assertAbsent(resumed, ["previous-context-summary"]);
    });

    it("takes the same fold again after an undo, and undoes two folds one by one", async () => {
      await fold();
      await ask(rig, "undo");
      const { outcome, summary } = await fold();
      assert.equal(outcome, "committed");
      const third = await playLive(rig, live, 3, { steps: 2 });
      assertAbsent(third.request, first.outputs);

      assert.equal((await fold(0)).outcome, "committed");
      const fourth = await playLive(rig, live, 4);
      assertAbsent(fourth.request, [summary, ...third.outputs]);
      assert.equal((await ask(rig, "undo")).outcome, "undone");
      const fifth = await playLive(rig, live, 5);
      assertOnce(fifth.request, [summary, ...wholeOf(second, third, fourth)]);

      await live.close();
      assert.equal((await ask(rig, "undo")).outcome, "undone");
      const resumed = await restart(6);
      assertOnce(resumed, wholeOf(first, second, third, fourth, fifth));
      assertAbsent(resumed, ["previous-context-summary"]);
    });

    it("leaves a fold queued during a turn, and takes it without aborting the turn", async () => {
      const { promise: released, resolve: release } = Promise.withResolvers();
      const call = rig.agent.readCall(rig.scratch.write("late.txt", "The late file was read.\n"));
      rig.mock.reply(() => released.then(() => ({ toolCalls: [call] })), "The slow turn is finished.");
      const before = rig.mock.turns.length;
      const turn = live.prompt("Now read the late file.");
      await until("the request", () => rig.mock.turns.length > before);
      const { outcome, summary } = await fold(2);
      assert.equal(outcome, "queued");
      release();
      await turn;
      await until("the fold", async () => !(await foldcheck(rig.scratch, "apply", "--json")).json.length);

      const { request } = await playLive(rig, live, 3);
      assertPaired(request);
      assertOnce(request, [summary, "The late file was read.", "The slow turn is finished."]);
      assertAbsent(request, first.outputs);
    });
  });
}
