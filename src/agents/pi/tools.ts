// Pi's tools, and how it reports their results.
import type { StoredResult, ToolAction, ToolReader, ToolResult } from "../../core/session/tool-use.ts";
import { changeAction, commandAction, mergedEdit, readAction, searchAction } from "../tools/actions.ts";
import { actionsFrom, endedResult, refusedResult, stoppedResult, type ToolTable } from "../tools/reader.ts";

const TOOLS: ToolTable = {
  read: ({ path, file_path }) => readAction(path ?? file_path),
  grep: ({ pattern }) => searchAction(pattern),
  find: ({ pattern }) => searchAction(pattern),
  ls: ({ path }) => searchAction(path),
  edit: (args) => changeAction(args.path ?? args.file_path, mergedEdit(args).newText, mergedEdit(args).oldText),
  write: ({ path, file_path, content }) => changeAction(path ?? file_path, content),
  bash: ({ command }) => commandAction(command),
};

const EXIT = /Command exited with code (-?\d+)\s{0,4}$/;
const STOPPED = /Command (?:aborted|timed out after \d+ seconds)\s{0,4}$/;
const REFUSED = /^(?:Operation aborted|Tool execution was blocked|Blocked by user|Skipped due to queued)/;

function result({ content, isError }: StoredResult, action: ToolAction): ToolResult {
  if (isError && action.kind === "command" && STOPPED.test(content.slice(-60))) return stoppedResult(content);
  if (isError && REFUSED.test(content)) return refusedResult();
  if (action.kind !== "command") return endedResult(content, isError);
  const exit = EXIT.exec(content.slice(-60));
  const output = content.slice(0, content.length - (exit?.[0].length ?? 0)).replace(/^\(no output\)/, "");
  return endedResult(output, isError, exit?.[1] ?? (isError ? undefined : 0));
}

export const piTools: ToolReader = { action: actionsFrom(TOOLS), result };
