// The person's preferences for a connected agent's own compactions.
import assert from "node:assert/strict";
import { auditOf, LONG_PROMPT, playLive, rigForEach } from "../support/agents/companion.js";
import { foldcheck } from "../support/cli.js";
import { assertAbsent, playTurn } from "../support/sessions/real.js";

const FULL = { pi: 90_000, "claude-code": 380_000 };
const summaryIn = ({ text }) => text.match(/<previous-context-summary>.*<\/previous-context-summary>/s)?.[0] ?? "";

for (const id of Object.keys(FULL)) {
  describe(`${id}'s companion, set to the record alone`, () => {
    const rig = rigForEach(id);
    const prefer = async (...args) => assert.equal((await foldcheck(rig.scratch, "preferences", ...args)).status, 0);
    beforeEach(() => prefer("--summary", "record"));

    async function assertFolded(request, first) {
      assert.ok(summaryIn(request).includes(first.prompt));
      assertAbsent(request, first.outputs);
      assert.equal(rig.mock.summaries.length, 0);
      assert.deepEqual(await auditOf(rig), ["foldcheck pass"]);
    }

    it("asks no model on the person's command, and keeps to the budget", async () => {
      await prefer("--max-summary-tokens", 600);
      const live = await rig.agent.open();
      const first = await playLive(rig, live, 1, { steps: 12, calls: 2 });
      await live.prompt(LONG_PROMPT);
      await (id === "pi" ? live.call({ type: "compact" }) : live.prompt("/compact"));
      const { request } = await playLive(rig, live, 2);
      await assertFolded(request, first);
      assert.ok(summaryIn(request).length <= 600 * 3.5, summaryIn(request));
    });

    it("asks no model in an automatic compaction", async () => {
      const live = await rig.agent.open();
      const first = await playLive(rig, live, 1, { steps: 8, calls: 2 });
      rig.mock.reply({ text: "Done.", promptTokens: FULL[id] });
      await live.prompt(LONG_PROMPT);
      await playLive(rig, live, 2);
      await live.close();
      await assertFolded((await playTurn(rig, 3, { steps: 0 })).request, first);
    });
  });
}
