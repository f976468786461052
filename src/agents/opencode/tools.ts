// OpenCode's tools, and how it reports their results.
import type { Json } from "../../core/json.ts";
import type { StoredResult, ToolReader, ToolResult } from "../../core/session/tool-use.ts";
import { blockText } from "../../core/session/wrapper.ts";
import {
  changeAction,
  commandAction,
  lastEdit,
  patchAction,
  questionAction,
  readAction,
  searchAction,
  subagentAction,
  taskListAction,
} from "../tools/actions.ts";
import { actionsFrom, endedResult, refusedResult, type ToolTable } from "../tools/reader.ts";

const edit = (args: Json) => changeAction(args.filePath, lastEdit(args).newString, lastEdit(args).oldString);

const TOOLS: ToolTable = {
  read: ({ filePath }) => readAction(filePath),
  webfetch: ({ url }) => readAction(url),
  grep: ({ pattern }) => searchAction(pattern),
  glob: ({ pattern }) => searchAction(pattern),
  list: ({ path }) => searchAction(path),
  websearch: ({ query }) => searchAction(query),
  edit,
  multiedit: edit,
  write: ({ filePath, content }) => changeAction(filePath, content),
  patch: ({ patchText }) => patchAction(patchText),
  apply_patch: ({ patchText }) => patchAction(patchText),
  bash: ({ command, workdir }) => commandAction(command, workdir),
  todowrite: ({ todos }) => taskListAction(todos),
  question: ({ questions }) => questionAction(questions),
  task: ({ description, prompt }) => subagentAction(description, prompt),
};

const REFUSED = /^(?:Error: )?(?:The user (?:rejected|dismissed|has specified a rule)|Tool execution aborted)/;

function result({ content, isError, exitCode }: StoredResult): ToolResult {
  if (isError && REFUSED.test(content)) return refusedResult();
  return endedResult(blockText(content, "task_result").trim() || content, isError, exitCode);
}

export const opencodeTools: ToolReader = { action: actionsFrom(TOOLS), result };
