// Cline's tools, and how it reports their results. Most take a list of things to do.
import { isObject, list, strings, text } from "../../core/json.ts";
import type { StoredResult, ToolAction, ToolReader, ToolResult } from "../../core/session/tool-use.ts";
import {
  changeAction,
  commandAction,
  patchAction,
  questionAction,
  readAction,
  searchAction,
  subagentAction,
} from "../tools/actions.ts";
import { actionsFrom, endedResult, refusedResult, type ToolTable } from "../tools/reader.ts";

/** Each item is a text, or an object that has it under `key`. */
const readItems = (given: unknown, key: string): string[] =>
  strings([given].flat().map((item) => (isObject(item) ? item[key] : item)));

const readCommand = (item: unknown): string =>
  commandAction(isObject(item) ? (item.args ? [item.command, ...list(item.args)] : item.command) : item).command;

const TOOLS: ToolTable = {
  read_files: ({ files, file_paths, paths, path }) =>
    readAction(readItems(files ?? file_paths ?? paths ?? path, "path")),
  editor: ({ path, new_text, old_text, insert_line }) =>
    changeAction(path, new_text, old_text, old_text || typeof insert_line === "number" ? "edited" : "created"),
  apply_patch: ({ input }, raw) => patchAction(input ?? raw),
  run_commands: ({ commands, command }) => commandAction([commands ?? command].flat().map(readCommand).join("\n")),
  search_codebase: ({ queries }) => searchAction(readItems(queries, "query").join(" | ")),
  fetch_web_content: ({ requests }) => readAction(readItems(requests, "url")),
  ask_question: ({ question }) => questionAction([{ question }]),
  spawn_agent: ({ task }) => subagentAction(text(task).split("\n", 1)[0], task),
  skills: ({ skill }) => ({ kind: "other", subject: text(skill) }),
};

/** It ends the reason for every call that was not approved with this. */
const REFUSED = " -- NOT a tool or system failure.";
const EXITED = /^\[?Command exited with code (-?\d+)/m;

function result({ content, isError }: StoredResult, { kind }: ToolAction): ToolResult {
  if (isError && content.includes(REFUSED)) return refusedResult();
  if (kind !== "command") return endedResult(content, isError);
  return endedResult(content, isError, isError ? EXITED.exec(content)?.[1] : 0);
}

export const clineTools: ToolReader = { action: actionsFrom(TOOLS), result };
