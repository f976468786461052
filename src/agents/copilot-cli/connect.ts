// Copilot CLI gets the MCP server in its `mcp-config.json`, and a file of ours in its folder of hooks.
import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { type ParseError, parse } from "jsonc-parser";
import { InputError } from "../../core/errors.ts";
import { isObject, type Json, object, strings, text } from "../../core/json.ts";
import { writeAtomically } from "../../files/atomic.ts";
import { readCommentedSettings } from "../../files/paths.ts";
import { edited } from "../connecting/json-edit.ts";
import { type SettingsEntry, settingsEntry } from "../connecting/settings-entry.ts";
import type { Connector, Installation } from "../connector.ts";
import { copilotHome, sessionFile } from "./home.ts";

/** Their answers are stored with the prompt or the result. That of `sessionStart` is gone after a resume. */
const EVENTS = ["userPromptSubmitted", "postToolUse"];
const LAUNCHER = /installed[\\/]+copilot-cli[\\/]+launch\.(sh|cmd)/;

function serverEntry({ server }: Installation): SettingsEntry {
  const file = join(copilotHome(), "mcp-config.json");
  const write = (source: string, value?: Json) =>
    writeAtomically(file, edited(source, ["mcpServers", "foldcheck"], value));

  function entryIn(source: string): unknown {
    const errors: ParseError[] = [];
    const root = parse(source.replace(/^\uFEFF/, ""), errors, { allowEmptyContent: true, allowTrailingComma: true });
    const { mcpServers = {} } = object(root);
    if (!errors.length && isObject(root ?? {}) && isObject(mcpServers)) return mcpServers.foldcheck;
    throw new InputError(`${file} is not a valid list of MCP servers. Mend it, then try again.`);
  }

  return {
    file,
    change: `adds its MCP server to ${file}`,
    find(source) {
      const args = strings(object(entryIn(source)).args).join(" ");
      if (!LAUNCHER.test(args)) return undefined;
      return args === server.args.join(" ") ? "ours" : "other";
    },
    async add(source) {
      if (entryIn(source)) throw new InputError(`${file} has a server of its own named foldcheck. Rename it first.`);
      await write(source, { type: "local", ...server, tools: ["*"] });
    },
    remove: (source) => write(source),
  };
}

function hooksEntry({ hookCommand }: Installation): SettingsEntry {
  const file = join(copilotHome(), "hooks", "foldcheck.json");
  const hook = { type: "command", [process.platform === "win32" ? "powershell" : "bash"]: hookCommand };
  const hooks = Object.fromEntries(EVENTS.map((event) => [event, [hook]]));
  const content = `${JSON.stringify({ version: 1, hooks }, null, 2)}\n`;
  return {
    file,
    change: `writes its hooks to ${file}`,
    find: (source) => (source === content ? "ours" : LAUNCHER.test(source) ? "other" : undefined),
    async add(source) {
      if (source) throw new InputError(`${file} is not Foldcheck's file. Move it away first.`);
      await writeAtomically(file, content);
    },
    remove: () => rm(file),
  };
}

export const connector: Connector = {
  client: /^copilot-cli/,
  callingSession: () => process.env.COPILOT_AGENT_SESSION_ID,
  registrations: (installation) =>
    [serverEntry(installation), hooksEntry(installation)].map((entry) => settingsEntry(entry, installation)),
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
