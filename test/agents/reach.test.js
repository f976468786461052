// Gemini CLI and Cline do not tell an MCP server which session calls it.
import assert from "node:assert/strict";
import { utimesSync } from "node:fs";
import { rigForEach } from "../support/agents/companion.js";
import { foldcheck } from "../support/cli.js";
import { writeSession } from "../support/sessions/index.js";

const AGENTS = {
  "gemini-cli": { tool: { name: "mcp_foldcheck_recall" }, args: ["--yolo"] },
  cline: { tool: { name: "foldcheck__recall" }, args: [] },
};

for (const [id, { tool, args }] of Object.entries(AGENTS)) {
  describe(`${id}'s history tools`, () => {
    const rig = rigForEach(id, { withCompanion: false });

    it("answer from its own session, though another in the folder is newer", async () => {
      const { scratch, mock, agent } = rig;
      assert.equal((await foldcheck(scratch, "companion", "install", id)).status, 0);
      const other = writeSession(id, scratch, [{ prompt: "Count the other zebras.", steps: [{ text: "Nine." }] }]);
      const later = new Date(Date.now() + 3_600_000);
      utimesSync(other.file, later, later);
      agent.args = args;
      mock.reply({ toolCalls: [{ ...tool, args: { query: "zebras" } }] });
      const { requests } = await agent.run("Count our own zebras.");
      const { text } = requests.at(-1).messages.findLast(({ results }) => results.length);
      assert.ok(text.includes("Count our own zebras") && !text.includes("other zebras"), text);
    });
  });
}
