// Copilot Chat runs the hooks of every file in one folder. Its tools come from the extension, and need no connecting.
import { homedir } from "node:os";
import { join } from "node:path";
import { hookEntry } from "../connecting/entries.ts";
import { jsonFormat } from "../connecting/json-format.ts";
import { settingsEntries } from "../connecting/settings-entry.ts";
import type { Connector, Installation, Registration } from "../connector.ts";

/** `SessionStart` does not run after a compaction, and `PreCompact` can add no text. */
function promptHook(installation: Installation): Registration {
  const file = join(homedir(), ".copilot", "hooks", "foldcheck-copilot-chat.json");
  const entries = [hookEntry("UserPromptSubmit", { type: "command", command: installation.hookCommand }, installation)];
  return settingsEntries({ file, format: jsonFormat, change: `adds the hook file ${file}`, entries }, installation);
}

export const connector: Connector = {
  hasOwnTools: true,
  registrations: (installation) => [promptHook(installation)],
  hooks: {
    limit: async () => 20_000,
    tellsIfRunning: false,
    blocker: async () => undefined,
  },
  reload: "reload the VS Code window",
};
