// Copilot CLI gets the MCP server in its `mcp-config.json`, and a file of ours in its folder of hooks.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { text } from "../../core/json.ts";
import { readCommentedSettings } from "../../files/documents.ts";
import { hookFile } from "../connecting/hook-file.ts";
import { serverEntry } from "../connecting/server-entry.ts";
import type { Connector, Installation } from "../connector.ts";
import { copilotHome, sessionFile } from "./home.ts";

/** Their answers are stored with the prompt or the result. That of `sessionStart` is gone after a resume. */
const EVENTS = ["userPromptSubmitted", "postToolUse"];

function hooksText({ hookCommand }: Installation): string {
  const hook = { type: "command", [process.platform === "win32" ? "powershell" : "bash"]: hookCommand };
  const hooks = Object.fromEntries(EVENTS.map((event) => [event, [hook]]));
  return `${JSON.stringify({ version: 1, hooks }, null, 2)}\n`;
}

export const connector: Connector = {
  home: copilotHome,
  client: /^copilot-cli/,
  callingSession: () => process.env.COPILOT_AGENT_SESSION_ID,
  registrations: (installation) => [
    serverEntry(join(copilotHome(), "mcp-config.json"), installation, { type: "local", tools: ["*"] }),
    hookFile(join(copilotHome(), "hooks", "foldcheck.json"), hooksText(installation), installation),
  ],
  hooks: {
    // It cuts an answer to `postToolUse` at 10 KiB.
    limit: 10_000,
    // Its lock file tells.
    tellsIfRunning: false,
    async blocker() {
      const { disableAllHooks } = await readCommentedSettings(join(copilotHome(), "settings.json"));
      return disableAllHooks === true ? "disableAllHooks" : undefined;
    },
    // Subagents and VS Code's chat run the same hooks, with ids that have no file here.
    async read({ sessionId }) {
      const file = sessionFile(text(sessionId));
      return existsSync(file) ? { file, moment: "restore" } : undefined;
    },
    answer: (additionalContext) => ({ additionalContext }),
  },
  reload: "restart Copilot CLI",
};
