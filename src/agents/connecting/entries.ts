// The two kinds of entry that we put in an agent's settings: an MCP server and a hook.
import { type Json, list, object, strings, text } from "../../core/json.ts";
import type { Installation, Registration } from "../connector.ts";
import { namesInstalledCopy } from "./agent-file.ts";
import { jsonFormat } from "./json-format.ts";
import { type SettingsEntry, settingsEntries } from "./settings-entry.ts";

const NAME = "foldcheck";

/** Matches a whole `Installation.hookCommand`, so that a command of the person's that calls ours stays theirs. */
export const HOOK_COMMAND = /^(?:\/bin\/sh '.*' hook \$PPID 2>\/dev\/null \|\| true|cmd \/d \/c "[^"]*" hook)$/;

/** `fields` are what the agent wants to know of a server besides its command. */
export const serverEntry = (key: string, { server }: Installation, fields: Json = {}): SettingsEntry => ({
  container: [key],
  name: NAME,
  value: { ...server, ...fields },
  find(servers) {
    const args = strings(object(object(servers)[NAME]).args).join(" ");
    return namesInstalledCopy(args) ? { path: [NAME], isCurrent: args === server.args.join(" ") } : undefined;
  },
});

/** Our server in a JSON file that lists an agent's servers under `mcpServers`. */
export function serverList(file: string, installation: Installation, fields?: Json): Registration {
  const entries = [serverEntry("mcpServers", installation, fields)];
  return settingsEntries({ file, format: jsonFormat, change: `adds its MCP server to ${file}`, entries }, installation);
}

/** `value` is a hook, or a group with the hook in its own `hooks`. */
export function hookEntry(event: string, value: Json, { hookCommand }: Installation): SettingsEntry {
  const find: SettingsEntry["find"] = (hooks) => {
    for (const [at, hook] of list(hooks).entries()) {
      const commands = Object.values(object(hook)).map(text);
      const command = commands.find((each) => HOOK_COMMAND.test(each) && namesInstalledCopy(each));
      if (command) return { path: [at], isCurrent: command === hookCommand };
      const group = list(object(hook).hooks);
      const inner = find(group);
      if (inner) return { ...inner, path: group.length > 1 ? [at, "hooks", ...inner.path] : [at] };
    }
    return undefined;
  };
  return { container: ["hooks", event], value, find };
}
