// Claude Code loads one plug-in, which holds both the mod and the MCP server.
import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { type ParseError, parse } from "jsonc-parser";
import { InputError } from "../../core/errors.ts";
import { type Json, object } from "../../core/json.ts";
import { compareVersions } from "../../core/text/versions.ts";
import { readSettings, readText } from "../../files/documents.ts";
import { filesIn } from "../../files/paths.ts";
import { findClaude } from "../../files/system/programs.ts";
import { linkIn } from "../connecting/link.ts";
import type { Connector } from "../connector.ts";
import { configFolder } from "./home.ts";

/** Older releases lack calls that the mod makes, or send the history that it keeps twice. */
const OLDEST_SUPPORTED = "2.1.347";
const POLICIES = ["disableAllHooks", "allowManagedModsOnly", "allowManagedHooksOnly"];
const QUEUE = "A compaction that you accept is queued, and applied when the session closes.";
const MANAGED_FOLDERS: Record<string, string> = {
  darwin: "/Library/Application Support/ClaudeCode",
  win32: "C:\\Program Files\\ClaudeCode",
};

async function ownSettings(file: string): Promise<Json> {
  const errors: ParseError[] = [];
  const source = await readText(file).catch(() => "");
  const settings = parse(source, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors.length) throw new InputError(`${file} is not valid JSON. Mend it, then connect Claude Code again.`);
  return object(settings);
}

/** The files in which an organisation sets its policy. The last is Claude Code's copy of what its server sent. */
async function policyFiles(): Promise<string[]> {
  const folder = MANAGED_FOLDERS[process.platform] ?? "/etc/claude-code";
  const added = (await filesIn(join(folder, "managed-settings.d"))).filter((file) => file.endsWith(".json"));
  return [join(folder, "managed-settings.json"), ...added, join(configFolder(), "remote-settings.json")];
}

async function assertAllowed(): Promise<void> {
  const refusal = (setting: string, file: string) =>
    new InputError(`Claude Code's setting ${setting}, in ${file}, stops it from loading the companion. ${QUEUE}`);
  const own = join(configFolder(), "settings.json");
  if ((await ownSettings(own)).disableAllHooks === true) throw refusal("disableAllHooks", own);
  for (const file of await policyFiles()) {
    const settings = await readSettings(file);
    const policy = POLICIES.find((name) => settings[name] === true);
    if (policy) throw refusal(policy, file);
  }
}

async function installedVersion(): Promise<string | undefined> {
  const command = findClaude();
  if (!command) return undefined;
  const options = { timeout: 15_000, env: { ...process.env, ELECTRON_RUN_AS_NODE: undefined } };
  const asked = await promisify(execFile)(command, ["--version"], options).catch(() => undefined);
  return asked?.stdout.match(/\d+\.\d+\.\d+/)?.[0];
}

export const connector: Connector = {
  home: configFolder,
  companion: "",
  client: /^claude-code/,
  callingSession: () => process.env.CLAUDE_CODE_SESSION_ID,
  manifests: ({ server }) => ({ ".mcp.json": { mcpServers: { foldcheck: server } } }),
  registrations: (installation) => [linkIn(join(configFolder(), "skills"), installation)],
  async check() {
    await assertAllowed();
    const version = await installedVersion();
    if (!version) return `It needs Claude Code ${OLDEST_SUPPORTED} or later; an older one uses the queue.`;
    if (compareVersions(version, OLDEST_SUPPORTED) >= 0) return undefined;
    throw new InputError(
      `Claude Code ${version} is too old: the companion needs ${OLDEST_SUPPORTED} or later. ${QUEUE}`,
    );
  },
  reload: "run /reload-plugins",
};
