// A running agent ignores what is appended to its file, so a fold has to wait until it has quit.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { startRig } from "../support/agents/index.js";
import { foldcheck } from "../support/cli.js";
import { assertPaired } from "../support/mock/index.js";
import { ask, assertAbsent, assertOnce, playTurn, stageTurn, wholeOf } from "../support/sessions/real.js";

const ANNOUNCED = ["claude-code", "codex", ...(process.platform === "linux" ? ["qwen-code"] : [])];
/** These leave no sign of an open session but their process, which only Linux lets us see. */
const SILENT = process.platform === "linux" ? ["pi", "gemini-cli", "cline"] : [];

for (const id of [...ANNOUNCED, ...SILENT]) {
  describe(`a fold accepted while ${id} is running`, () => {
    let rig;
    beforeEach(async () => {
      rig = await startRig(id);
    });
    afterEach(() => rig.stop());
    const apply = async () => (await foldcheck(rig.scratch, "apply", "--json")).json.map(({ outcome }) => outcome);

    it("is queued, and applied after the agent quits, with no turn lost", async () => {
      const played = [await playTurn(rig, 1, { steps: 3, calls: 2 })];
      const live = await rig.agent.open();
      // The rig cannot type into a terminal UI, so there a second process adds the turn.
      async function type(staged) {
        await (live.prompt ? live.prompt(staged.prompt) : rig.agent.run(staged.prompt));
        return staged;
      }
      played.push(await type(stageTurn(rig, 2, { steps: 1 })));
      assert.equal((await ask(rig, "status")).live, true);
      const { outcome, summary } = await ask(rig, "compact", "--commit", "--keep-turns", 1);
      assert.equal(outcome, "queued");

      const later = await type(stageTurn(rig, 3, { steps: 0 }));
      assert.ok(!(await apply()).includes("committed"));
      assert.ok(!readFileSync(rig.agent.sessionFile(), "utf8").includes("previous-context-summary"));

      await live.close();
      assert.equal((await ask(rig, "status")).live, SILENT.includes(id) ? null : false);
      assert.deepEqual(await apply(), ["committed"]);
      assert.deepEqual(await apply(), []);
      const { request } = await playTurn(rig, 4, { steps: 0 });
      assertPaired(request);
      assertOnce(request, [summary, ...wholeOf(played[1], later)]);
      assertAbsent(request, played[0].outputs);
    });

    if (["pi", "codex"].includes(id)) {
      it("reports an undo that was forced under the running agent as lost, and repeats it", async () => {
        const played = [await playTurn(rig, 1, { steps: 3, calls: 3 }), await playTurn(rig, 2, { steps: 0 })];
        assert.equal((await ask(rig, "compact", "--commit", "--keep-turns", 1)).outcome, "committed");
        const live = await rig.agent.open();
        await live.prompt(stageTurn(rig, 3, { steps: 0 }).prompt);
        assert.equal((await ask(rig, "undo")).outcome, "queued");
        await foldcheck(rig.scratch, "apply", "--closed", rig.agent.sessionFile());
        played.push(stageTurn(rig, 4, { steps: 0 }));
        await live.prompt(played[2].prompt);
        assertAbsent(rig.mock.lastTurn, played[0].outputs);
        assert.equal((await ask(rig, "status")).phase, "undo-lost");

        await live.close();
        assert.equal((await ask(rig, "undo")).outcome, "undone");
        assertOnce((await playTurn(rig, 5, { steps: 0 })).request, wholeOf(...played));
        const { phase, lastOutcome } = await ask(rig, "status");
        assert.deepEqual([phase, lastOutcome], ["idle", "undone"]);
      });
    }

    if (["claude-code", "codex"].includes(id)) {
      it("does not take what a crash left behind for a running agent", async () => {
        await playTurn(rig, 1, { steps: 0 });
        const live = await rig.agent.open();
        assert.equal((await ask(rig, "status")).live, true);
        await live.crash();
        assert.equal((await ask(rig, "status")).live, false);
      });
    }
  });
}
