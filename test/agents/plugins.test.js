// The agents whose requests our plug-in rewrites take folds and undos while an editor holds the session open.
import assert from "node:assert/strict";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { auditOf, playLive, rigForEach } from "../support/agents/companion.js";
import { CLI, foldcheck } from "../support/cli.js";
import { assertPaired } from "../support/mock/index.js";
import { ask, assertAbsent, assertOnce, wholeOf } from "../support/sessions/real.js";

const KILLER = fileURLToPath(new URL("../support/killer.cjs", import.meta.url));
const SUMMARY_TAG = "<previous-context-summary>";
const FOLD = ["compact", "--commit", "--force", "--keep-turns", "0"];
const PIN = "Never touch the migrations folder.";

async function install({ scratch, agent }) {
  const { status, stderr } = await foldcheck(scratch, "companion", "install", agent.name ?? agent.id);
  assert.equal(status, 0, stderr);
}

const sizeOf = (request) => Math.ceil(JSON.stringify(request.body).length / 4);

for (const id of ["opencode", "opencode-2", "kilo", "cline"]) {
  describe(`${id}, running with the plug-in`, () => {
    const rig = rigForEach(id, { withCompanion: false });

    it("takes a fold and an undo twice, also in mid-turn and after Foldcheck was killed", async () => {
      const { scratch, mock, agent } = rig;
      await install(rig);
      const live = await agent.open();
      const played = [await playLive(rig, live, 1, { steps: 2, calls: 2 })];
      async function play(options) {
        played.push(await playLive(rig, live, played.length + 1, options));
        assertPaired(played.at(-1).request);
        return played.at(-1).request;
      }
      await play();

      const { outcome, summary } = await ask(rig, "compact", "--commit", "--keep-turns", 1);
      assert.equal(outcome, "committed");
      const expected = (await ask(rig, "status")).tokens;
      const folded = await play({ steps: 1 });
      assertOnce(folded, [summary, played[1].answer]);
      assertAbsent(folded, played[0].outputs);
      assert.ok(Math.abs(expected / sizeOf(folded) - 1) < 0.15, `the gauge said ${expected} of ${sizeOf(folded)}`);
      assert.equal((await ask(rig, "status")).recordedTokens, sizeOf(mock.lastTurn));

      assert.equal((await ask(rig, "undo")).outcome, "undone");
      const restored = await play();
      assertOnce(restored, wholeOf(...played.slice(0, -1)));
      assertAbsent(restored, [SUMMARY_TAG]);

      // Each change is made while the model is answering, and has to be in the request after that.
      const from = mock.turns.length;
      const outcomes = [];
      const stepAfter =
        (name, ...command) =>
        async () => {
          outcomes.push((await ask(rig, ...command)).outcome);
          return { toolCalls: [agent.readCall(scratch.write(`${name}.txt`, `The ${name} note.`))] };
        };
      const readOn = async () => {
        // The reply that was on its way has the old size, which does not mean that the fold was bypassed.
        outcomes.push((await ask(rig, "status")).phase);
        return stepAfter("second", "undo")();
      };
      mock.reply(stepAfter("first", ...FOLD), readOn, "Both are read.");
      await live.prompt("Read both notes.");
      assert.deepEqual(outcomes, ["committed", "written", "undone"]);
      const [, afterFold, afterUndo] = mock.turns.slice(from);
      for (const request of [afterFold, afterUndo]) assertPaired(request);
      assertOnce(afterFold, [SUMMARY_TAG, "The first note."]);
      assertAbsent(afterFold, played[0].outputs);
      assertOnce(afterUndo, [...wholeOf(...played), "Read both notes.", "The first note.", "The second note."]);
      assertAbsent(afterUndo, [SUMMARY_TAG]);

      // It dies one step later each time, until the fold is in force. The agent has all of it or none.
      for (let step = 1, isFolded = false; !isFolded; step++) {
        const args = ["--require", KILLER, CLI, FOLD[0], agent.sessionFile(), ...FOLD.slice(1)];
        const { status } = await scratch.run(process.execPath, args, { env: { KILL_AT: String(step) } });
        assert.equal(status, null);
        rmSync(join(scratch.home, ".foldcheck", "locks"), { recursive: true, force: true });
        const request = await play();
        isFolded = request.text.includes(SUMMARY_TAG);
        (isFolded ? assertAbsent : assertOnce)(request, played[0].outputs);
      }
      assert.equal((await ask(rig, "undo")).outcome, "undone");
      assertOnce(await play(), wholeOf(...played.slice(0, -1)));
      await live.close();
    });

    if (id === "cline") return;
    it("fetches history, gets the record after its own compaction on top of a fold, and has both undone", async () => {
      const { mock, agent } = rig;
      await install(rig);
      const live = await agent.open();
      const played = [await playLive(rig, live, 1, { steps: 2, calls: 2 })];
      await ask(rig, "pin", PIN);
      const status = await ask(rig, "status");
      assert.deepEqual([status.agent, status.window, status.protection], [agent.name, 100_000, "restored-after"]);
      assert.match((await ask(rig, ...FOLD)).summary, /foldcheck_read/);

      const [first, second] = played[0].outputs;
      const recall = { name: "foldcheck_recall", args: { query: second } };
      mock.reply({ toolCalls: [{ name: "foldcheck_read", args: { line: 2 } }, recall] });
      await live.prompt("What did the first files say?");
      const [read, recalled] = mock.lastTurn.messages.slice(-2).map(({ text }) => text);
      assert.ok(read.includes(first) && recalled.includes(second), read + recalled);

      const from = mock.requests.length;
      await agent.compactLive(live, "## Objective\n- ok");
      const [, asked, next] = mock.requests.slice(from).filter(({ kind }) => kind !== "aside");
      assert.ok(asked.text.includes(SUMMARY_TAG) && !asked.text.includes(played[0].outputs.at(-1)), asked.text);
      played.push(await playLive(rig, live, 2));
      for (const request of [next, played[1].request]) {
        assertOnce(request, ["<foldcheck-record>", PIN]);
        assert.ok(request.text.includes(played[0].prompt) && !request.text.includes(SUMMARY_TAG));
      }
      assert.equal((await auditOf(rig)).length, 2);

      for (const _ of ["the agent's", "ours"]) assert.equal((await ask(rig, "undo")).outcome, "undone");
      const { request } = await playLive(rig, live, 3);
      assertPaired(request);
      assertOnce(request, [played[0].prompt, played[0].outputs.at(-1), "No notes yet.", ...wholeOf(played[1])]);
      assertAbsent(request, [SUMMARY_TAG, "<foldcheck-record>", "- ok"]);
      await live.close();
    });
  });
}

describe("OpenCode, running without the plug-in", () => {
  const rig = rigForEach("opencode", { withCompanion: false });

  it("is refused a fold, has it queued until it restarts, and shows its whole history after uninstall", async () => {
    const { scratch, agent } = rig;
    const before = await agent.open();
    const first = await playLive(rig, before, 1, { steps: 2, calls: 2 });
    const refused = await ask(rig, ...FOLD);
    assert.deepEqual([refused.outcome, /companion install opencode/.test(refused.reason)], ["kept", true]);
    await install(rig);
    assert.equal((await ask(rig, ...FOLD)).outcome, "queued");
    await before.close();

    const orphan = scratch.write(`${agent.sessionFile()}.ses_deleted.foldcheck.json`, "{}");
    const live = await agent.open();
    assertAbsent((await playLive(rig, live, 2)).request, first.outputs);
    assert.equal(existsSync(orphan), false);
    await live.close();
    await foldcheck(scratch, "companion", "uninstall", "opencode");
    const { tokens } = await ask(rig, "status");
    const [request] = (await agent.run("Go on.")).requests;
    assertOnce(request, wholeOf(first));
    assert.ok(Math.abs(tokens / sizeOf(request) - 1) < 0.15, `the gauge said ${tokens} of ${sizeOf(request)}`);
  });
});
