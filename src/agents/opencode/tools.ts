// OpenCode's tools, and how it reports their results.
import type { Json } from "../../core/json.ts";
import type { StoredResult, ToolReader, ToolResult } from "../../core/session/tool-use.ts";
import { blockText } from "../../core/session/wrapper.ts";
import {
  changeAction,
  commandAction,
  mergedEdit,
  patchAction,
  questionAction,
  readAction,
  searchAction,
  subagentAction,
  taskListAction,
} from "../tools/actions.ts";
import { actionsFrom, endedResult, refusedResult, type ToolTable } from "../tools/reader.ts";

// Version 2 says `path` for `filePath`, `shell` for `bash` and `subagent` for `task`.
const pathIn = ({ filePath, path }: Json): unknown => filePath ?? path;
const shell = ({ command, workdir }: Json) => commandAction(command, workdir);
const subagent = ({ description, prompt }: Json) => subagentAction(description, prompt);
const edit = (args: Json) => changeAction(pathIn(args), mergedEdit(args).newString, mergedEdit(args).oldString);

const TOOLS: ToolTable = {
  read: (args) => readAction(pathIn(args)),
  webfetch: ({ url }) => readAction(url),
  grep: ({ pattern }) => searchAction(pattern),
  glob: ({ pattern }) => searchAction(pattern),
  list: ({ path }) => searchAction(path),
  websearch: ({ query }) => searchAction(query),
  edit,
  multiedit: edit,
  write: (args) => changeAction(pathIn(args), args.content),
  patch: ({ patchText }) => patchAction(patchText),
  apply_patch: ({ patchText }) => patchAction(patchText),
  bash: shell,
  shell,
  todowrite: ({ todos }) => taskListAction(todos),
  question: ({ questions }) => questionAction(questions),
  task: subagent,
  subagent,
};

const REFUSED = /^(?:Error: )?The user (?:rejected|declined|dismissed|has specified a rule)/;

function result({ content, isError, exitCode }: StoredResult): ToolResult {
  if (isError && REFUSED.test(content)) return refusedResult();
  return endedResult(blockText(content, "task_result").trim() || content, isError, exitCode);
}

export const opencodeTools: ToolReader = { action: actionsFrom(TOOLS), result };
