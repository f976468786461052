// Codex gets the MCP server in its `config.toml`, and one hook in its `hooks.json`.
import { join } from "node:path";
import { count, object, objects, text } from "../../core/json.ts";
import { readSettings } from "../../files/documents.ts";
import { namesInstalledCopy } from "../connecting/agent-file.ts";
import { hookEntry, serverEntry } from "../connecting/entries.ts";
import { hookGroup } from "../connecting/hook-format.ts";
import { jsonFormat } from "../connecting/json-format.ts";
import { settingsEntries } from "../connecting/settings-entry.ts";
import { tomlFormat } from "../connecting/toml-format.ts";
import type { Connector, Installation, Registration } from "../connector.ts";
import { readCodexConfig } from "./config.ts";
import { codexHome } from "./thread.ts";

/** It runs at a start or a resume, and between a compaction and the next request. */
const EVENT = "SessionStart";
/** Codex would otherwise wait ten minutes, and cut the middle out of an answer of over 2,500 tokens. */
const HOOK_FIELDS = { timeout: 60, additionalContextLimit: 10_000 };
const DEFAULT_CONTEXT_LIMIT = 2500;
/** Codex counts four bytes as a token. */
const BYTES_PER_TOKEN = 3.92;

const hooksFile = (): string => join(codexHome(), "hooks.json");

function registerServer(installation: Installation): Registration {
  const file = join(codexHome(), "config.toml");
  // Codex starts a server with few of its own variables.
  const fields = process.env.CODEX_HOME ? { env: { CODEX_HOME: codexHome() } } : {};
  const entries = [serverEntry("mcp_servers", installation, fields)];
  const change = `adds the MCP server foldcheck to ${file}`;
  return settingsEntries({ file, format: tomlFormat, change, entries }, installation);
}

/** It goes last, because Codex remembers which hooks are trusted by their places. */
function registerHook(installation: Installation): Registration {
  const file = hooksFile();
  const entries = [hookEntry(EVENT, hookGroup(installation.hookCommand, HOOK_FIELDS), installation)];
  return settingsEntries(
    { file, format: jsonFormat, change: `adds one ${EVENT} hook to ${file}`, entries },
    installation,
  );
}

export const connector: Connector = {
  home: codexHome,
  client: /^codex/,
  callingSession: (meta) => text(meta.threadId) || text(object(meta["x-codex-turn-metadata"]).thread_id) || undefined,
  registrations: (installation) => [registerServer(installation), registerHook(installation)],
  hooks: {
    // A hook that is there is never rewritten, since the person would have to trust it again.
    async limit() {
      const groups = objects(object((await readSettings(hooksFile())).hooks)[EVENT]);
      const ours = groups
        .flatMap(({ hooks }) => objects(hooks))
        .find(({ command }) => namesInstalledCopy(text(command)));
      return Math.floor((count(ours?.additionalContextLimit) || DEFAULT_CONTEXT_LIMIT) * BYTES_PER_TOKEN);
    },
    trust: "Codex runs the hook only once you have trusted it, which it asks when it next starts, or under /hooks.",
    // Its background process outlives a session, and its lock file tells more.
    tellsIfRunning: false,
    async blocker() {
      return object((await readCodexConfig(codexHome())).features).hooks === false ? "features.hooks" : undefined;
    },
  },
  reload: "restart Codex",
};
