// Copilot Chat's tools, and how it frames their results.
import { objects } from "../../core/json.ts";
import type { StoredResult, ToolAction, ToolReader, ToolResult } from "../../core/session/tool-use.ts";
import {
  changeAction,
  commandAction,
  patchAction,
  pollAction,
  questionAction,
  readAction,
  searchAction,
  stopAction,
  subagentAction,
  taskListAction,
} from "../tools/actions.ts";
import { actionsFrom, endedResult, refusedResult, stoppedResult, type ToolTable } from "../tools/reader.ts";

function replacementsAction(replacements: unknown): ToolAction {
  const edits = objects(replacements)
    .map(({ filePath, newString, oldString }) => changeAction(filePath, newString, oldString))
    .filter((edit) => edit.kind === "change");
  const changes = new Map(edits.flatMap((edit) => edit.changes).map((change) => [change.path, change]));
  return {
    kind: "change",
    changes: [...changes.values()],
    hunks: edits.flatMap((edit) => edit.hunks ?? []),
  };
}

const TOOLS: ToolTable = {
  read_file: ({ filePath }) => readAction(filePath),
  view_image: ({ filePath }) => readAction(filePath),
  fetch_webpage: ({ urls }) => readAction(urls),
  list_dir: ({ path }) => searchAction(path),
  file_search: ({ query }) => searchAction(query),
  grep_search: ({ query }) => searchAction(query),
  semantic_search: ({ query }) => searchAction(query),
  create_file: ({ filePath, content }) => changeAction(filePath, content, undefined, "created"),
  replace_string_in_file: ({ filePath, newString, oldString }) => changeAction(filePath, newString, oldString),
  multi_replace_string_in_file: ({ replacements }) => replacementsAction(replacements),
  insert_edit_into_file: ({ filePath, code }) => changeAction(filePath, code),
  edit_notebook_file: ({ filePath, newCode }) => changeAction(filePath, newCode),
  apply_patch: ({ input }) => patchAction(input),
  run_in_terminal: ({ command }) => commandAction(command),
  get_terminal_output: ({ id }) => pollAction(id),
  kill_terminal: ({ id }) => stopAction(id),
  manage_todo_list: ({ todoList }) => taskListAction(todoList),
  vscode_askQuestions: ({ questions }) => questionAction(questions),
  ask_questions: ({ questions }) => questionAction(questions),
  runSubagent: ({ description, prompt }) => subagentAction(description, prompt),
  execution_subagent: ({ description, query }) => subagentAction(description, query),
  search_subagent: ({ description, query }) => subagentAction(description, query),
  explore_subagent: ({ description, query }) => subagentAction(description, query),
  // These take a path, but change no file of the project.
  create_directory: () => ({ kind: "other" }),
  memory: () => ({ kind: "other" }),
};

const REFUSED = /^The user (?:chose to skip the tool call|cancell?ed the tool call)/;
const FAILED = /^(?:ERROR(?: while calling tool)?:|String replacement failed|Applying patch failed)/;
const EXIT_STATUS = /\s*^Command exited with code (\d+)\s*$/m;
/** A command goes on in its terminal if it was started so, has timed out, or seems to wait for input. */
const IN_BACKGROUND =
  /^(?:Command|Note: ).{0,2000}\b(?:running in|moved to background) terminal (?:with ID=|ID )([\w-]+)/m;

/** A result has no field for its outcome, and a command's states only a status other than 0. */
function result({ content }: StoredResult, action: ToolAction): ToolResult {
  if (REFUSED.test(content)) return refusedResult();
  if (action.kind === "poll") {
    if (action.stops) return stoppedResult();
    const exit = EXIT_STATUS.exec(content)?.[1];
    return exit ? endedResult(content, true, exit) : { status: "running", output: content };
  }
  if (action.kind !== "command") return endedResult(content, FAILED.test(content));
  const handle = IN_BACKGROUND.exec(content.slice(0, 5000))?.[1];
  if (handle) return { status: "running", handle, output: content };
  const isBroken = content.startsWith("ERROR while calling tool");
  return endedResult(content.replace(EXIT_STATUS, ""), isBroken, EXIT_STATUS.exec(content)?.[1]);
}

export const copilotTools: ToolReader = { action: actionsFrom(TOOLS), result };
