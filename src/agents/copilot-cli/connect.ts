// Copilot CLI gets the MCP server in its `mcp-config.json`, and a file of ours in its folder of hooks.
import { join } from "node:path";
import pRetry from "p-retry";
import { text } from "../../core/json.ts";
import { readCommentedSettings } from "../../files/documents.ts";
import { findLastRecord } from "../../files/last-record.ts";
import { hookEntry, serverList } from "../connecting/entries.ts";
import { jsonFormat } from "../connecting/json-format.ts";
import { settingsEntries } from "../connecting/settings-entry.ts";
import type { Connector, Installation, Registration } from "../connector.ts";
import { copilotHome } from "./home.ts";

/** Answers to the first two are stored with the prompt or the result. That of `sessionStart` is gone after a resume. */
const EVENTS = ["userPromptSubmitted", "postToolUse", "sessionEnd"];

function hookFile(installation: Installation): Registration {
  const file = join(copilotHome(), "hooks", "foldcheck.json");
  const hook = { type: "command", [process.platform === "win32" ? "powershell" : "bash"]: installation.hookCommand };
  const entries = EVENTS.map((event) => hookEntry(event, hook, installation));
  const initial = '{\n  "version": 1\n}\n';
  return settingsEntries(
    { file, format: jsonFormat, change: `adds the hook file ${file}`, entries, initial },
    installation,
  );
}

/** It writes its last event while the hook runs. */
async function assertShutDown(file: string): Promise<void> {
  const type = await findLastRecord(file, { marker: '"type"', pick: (event) => text(event.type) });
  if (type !== "session.shutdown") throw new Error(`Copilot CLI has not finished with ${file}.`);
}

export const connector: Connector = {
  home: copilotHome,
  client: /^copilot-cli/,
  callingSession: () => process.env.COPILOT_AGENT_SESSION_ID,
  registrations: (installation) => [
    serverList(join(copilotHome(), "mcp-config.json"), installation, { type: "local", tools: ["*"] }),
    hookFile(installation),
  ],
  hooks: {
    // It cuts an answer to `postToolUse` at 10 KiB.
    limit: async () => 10_000,
    // Its lock file tells.
    tellsIfRunning: false,
    waitUntilSaved: (file) => pRetry(() => assertShutDown(file), { retries: 30, minTimeout: 100, factor: 1 }),
    async blocker() {
      const { disableAllHooks } = await readCommentedSettings(join(copilotHome(), "settings.json"));
      return disableAllHooks === true ? "disableAllHooks" : undefined;
    },
  },
  reload: "restart Copilot CLI",
};
