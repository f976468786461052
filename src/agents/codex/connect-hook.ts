// Our hook's entry in Codex's `hooks.json`, for which Codex has no command.
import { join } from "node:path";
import { type JSONPath, type ParseError, parse } from "jsonc-parser";
import { InputError } from "../../core/errors.ts";
import { isObject, type Json, list, object, objects, text } from "../../core/json.ts";
import { writeAtomically } from "../../files/atomic.ts";
import { hookGroup } from "../connecting/hook-format.ts";
import { edited } from "../connecting/json-edit.ts";
import type { SettingsEntry } from "../connecting/settings-entry.ts";
import type { Installation } from "../connector.ts";
import { LAUNCHER } from "./connect-server.ts";
import { codexHome } from "./thread.ts";

/** It runs at a start or a resume, and between a compaction and the next request. */
const EVENT = "SessionStart";
/** Codex would otherwise wait ten minutes. */
const TIMEOUT_SECONDS = 60;

export function hookEntry({ hookCommand }: Installation): SettingsEntry {
  const file = join(codexHome(), "hooks.json");

  function eventsIn(source: string): Json {
    const errors: ParseError[] = [];
    const root = parse(source.replace(/^\uFEFF/, ""), errors, { allowEmptyContent: true }) ?? {};
    const { hooks = {} } = object(root);
    if (!errors.length && isObject(root) && isObject(hooks) && Array.isArray(hooks[EVENT] ?? [])) return hooks;
    throw new InputError(`${file} is not a valid file of hooks. Mend it, then try again.`);
  }

  /** Our command, and the path of the largest part of the file that holds nothing else. */
  function locate(source: string): { command: string; path: JSONPath } | undefined {
    const groups = list(eventsIn(source)[EVENT]);
    for (const [at, group] of groups.entries()) {
      const commands = objects(object(group).hooks).map((hook) => text(hook.command));
      const index = commands.findIndex((command) => LAUNCHER.test(command));
      const within = commands.length > 1 ? [at, "hooks", index] : groups.length > 1 ? [at] : [];
      if (index >= 0) return { command: text(commands[index]), path: ["hooks", EVENT, ...within] };
    }
    return undefined;
  }

  return {
    file,
    change: `adds one ${EVENT} hook to ${file}`,
    find(source) {
      const found = locate(source);
      return found && (found.command === hookCommand ? "ours" : "other");
    },
    // It goes last, because Codex remembers which hooks are trusted by their places.
    add: (source) =>
      writeAtomically(file, edited(source, ["hooks", EVENT, -1], hookGroup(hookCommand, { timeout: TIMEOUT_SECONDS }))),
    async remove(source) {
      const found = locate(source);
      if (found) await writeAtomically(file, edited(source, found.path, undefined));
    },
  };
}
