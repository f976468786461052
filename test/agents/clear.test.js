// In the agents that take no change while they hold a session, `/clear` applies the queue and `/resume` loads it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { auditOf, rigForEach } from "../support/agents/companion.js";
import { foldcheck } from "../support/cli.js";
import { assertPaired } from "../support/mock/index.js";
import { assertAbsent, assertOnce, playTurn, wholeOf } from "../support/sessions/real.js";
import { until } from "../support/until.js";

for (const id of ["copilot-cli", "qwen-code", "gemini-cli"]) {
  describe(`${id}, in its terminal`, () => {
    const rig = rigForEach(id, { withCompanion: false });

    it("loads a queued fold, and then its undo, twice, by the two steps that it is told", async () => {
      const { scratch, mock, agent } = rig;
      const first = await playTurn(rig, 1, { steps: 2, calls: 2 });
      assert.equal((await foldcheck(scratch, "companion", "install", id)).status, 0);
      const terminal = await agent.openTerminal();
      const stored = () => readFileSync(agent.sessionFile(), "utf8");
      async function send(prompt, ...replies) {
        const answer = `Answered: ${prompt}`;
        mock.reply(...replies, answer);
        await terminal.submit(prompt);
        await until(`the answer to ${prompt}`, () => stored().includes(answer));
        await terminal.settle();
        assertPaired(mock.lastTurn);
        return mock.lastTurn;
      }
      const command = async (name, ...args) => (await foldcheck(scratch, name, agent.sessionFile(), ...args)).stdout;
      async function followSteps(told, isApplied) {
        assert.match(told, /queued.*Type \/clear.*type \/resume/is);
        await terminal.submit("/clear");
        await until("the queue to be applied", isApplied);
        await agent.resumeIn(terminal);
      }

      const kept = wholeOf(first);
      for (const round of [1, 2]) {
        // The fold is accepted while a turn is in progress.
        let told;
        const note = `The note of round ${round}.`;
        await send(`Before ${round}`, async () => {
          told = await command("compact", "--commit", "--force", "--keep-turns", 0);
          return { toolCalls: [agent.readCall(scratch.write(`note-${round}.txt`, note))] };
        });
        await followSteps(told, async () => (await auditOf(rig)).length === round);
        const folded = await send(`Folded ${round}`);
        assertOnce(folded, ["<previous-context-summary>", note, `Answered: Before ${round}`]);
        assertAbsent(folded, first.outputs);

        await followSteps(await command("undo"), () => stored().split('"undoes"').length > round);
        const restored = await send(`Undone ${round}`);
        kept.push(note, `Answered: Before ${round}`, `Answered: Folded ${round}`);
        assertOnce(restored, kept);
        assertAbsent(restored, ["<previous-context-summary>"]);
      }
      await terminal.close();
    });
  });
}
