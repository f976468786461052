// Our MCP server, in a JSON file that lists an agent's servers under `mcpServers`.
import { type ParseError, parse } from "jsonc-parser";
import { InputError } from "../../core/errors.ts";
import { isObject, type Json, object, strings } from "../../core/json.ts";
import { writeAtomically } from "../../files/atomic.ts";
import type { Installation, Registration } from "../connector.ts";
import { edited } from "./json-edit.ts";
import { namesLauncher, type SettingsEntry, settingsEntry } from "./settings-entry.ts";

/** `fields` are what the agent wants to know of a server besides its command. */
export function serverEntry(file: string, installation: Installation, fields: Json = {}): Registration {
  const { server } = installation;
  const write = (source: string, value?: Json) =>
    writeAtomically(file, edited(source, ["mcpServers", "foldcheck"], value));

  function entryIn(source: string): unknown {
    const errors: ParseError[] = [];
    const root = parse(source.replace(/^\uFEFF/, ""), errors, { allowEmptyContent: true, allowTrailingComma: true });
    const { mcpServers = {} } = object(root);
    if (!errors.length && isObject(root ?? {}) && isObject(mcpServers)) return mcpServers.foldcheck;
    throw new InputError(`${file} is not a valid list of MCP servers. Mend it, then try again.`);
  }

  const entry: SettingsEntry = {
    file,
    change: `adds its MCP server to ${file}`,
    find(source) {
      const args = strings(object(entryIn(source)).args).join(" ");
      if (!namesLauncher(args)) return undefined;
      return args === server.args.join(" ") ? "ours" : "other";
    },
    async add(source) {
      if (entryIn(source)) throw new InputError(`${file} has a server of its own named foldcheck. Rename it first.`);
      await write(source, { ...server, ...fields });
    },
    remove: (source) => write(source),
  };
  return settingsEntry(entry, installation);
}
