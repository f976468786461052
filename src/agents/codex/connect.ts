// Codex gets the MCP server in its `config.toml`, and one hook in its `hooks.json`.
import { join } from "node:path";
import { object, text } from "../../core/json.ts";
import { readText } from "../../files/documents.ts";
import { addedContext } from "../connecting/hook-format.ts";
import { settingsEntry } from "../connecting/settings-entry.ts";
import type { Connector } from "../connector.ts";
import { hookEntry } from "./connect-hook.ts";
import { parseConfig, serverEntry } from "./connect-server.ts";
import { codexHome } from "./thread.ts";

export const connector: Connector = {
  home: codexHome,
  client: /^codex/,
  callingSession: (meta) => text(meta.threadId) || text(object(meta["x-codex-turn-metadata"]).thread_id) || undefined,
  registrations: (installation) =>
    [serverEntry(installation), hookEntry(installation)].map((entry) => settingsEntry(entry, installation)),
  hooks: {
    // Codex cuts the middle out of an answer of over 2,500 tokens, at four bytes each.
    limit: 9800,
    trust: "Codex runs the hook only once you have trusted it, which it asks when it next starts, or under /hooks.",
    // Its background process outlives a session, and its lock file tells more.
    tellsIfRunning: false,
    async blocker() {
      const file = join(codexHome(), "config.toml");
      const { features } = parseConfig(file, await readText(file).catch(() => ""));
      return object(features).hooks === false ? "features.hooks" : undefined;
    },
    read: async ({ transcript_path: file }) => (file ? { file: text(file), moment: "restore" } : undefined),
    answer: addedContext,
  },
  reload: "restart Codex",
};
