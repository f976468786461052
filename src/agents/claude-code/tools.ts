// Claude Code's tools, and how it reports their results.
import { type Json, text } from "../../core/json.ts";
import type { StoredResult, ToolAction, ToolReader, ToolResult } from "../../core/session/tool-use.ts";
import { blockText } from "../../core/session/wrapper.ts";
import {
  changeAction,
  commandAction,
  idText,
  mergedEdit,
  planAction,
  pollAction,
  questionAction,
  readAction,
  searchAction,
  stopAction,
  subagentAction,
  taskAction,
  taskListAction,
  taskStatus,
} from "../tools/actions.ts";
import { actionsFrom, endedResult, newTaskId, refusedResult, stoppedResult, type ToolTable } from "../tools/reader.ts";

const edit = (args: Json) => changeAction(args.file_path, mergedEdit(args).new_string, mergedEdit(args).old_string);
const subagent = ({ description, prompt }: Json) => subagentAction(description, prompt);
const stop = ({ task_id, shell_id }: Json) => stopAction(task_id ?? shell_id);
const other = (): ToolAction => ({ kind: "other" });

/** The file to which a background job writes. */
const JOB_OUTPUT = /[\\/]tasks[\\/](\w+)\.output\b/;

const PRINTS_FILE = /^(?:sleep \d+ ?(?:&&|;) ?)?(?:cat|tail|Get-Content) [^;&\n]*$/;

function shell({ command }: Json): ToolAction {
  const job = PRINTS_FILE.test(text(command)) && JOB_OUTPUT.exec(text(command))?.[1];
  return job ? pollAction(job) : commandAction(command);
}

const TOOLS: ToolTable = {
  Read: ({ file_path }) => {
    const job = JOB_OUTPUT.exec(text(file_path))?.[1];
    return job ? pollAction(job) : readAction(file_path);
  },
  NotebookRead: ({ notebook_path }) => readAction(notebook_path),
  WebFetch: ({ url }) => readAction(url),
  Grep: ({ pattern }) => searchAction(pattern),
  Glob: ({ pattern }) => searchAction(pattern),
  LS: ({ path }) => searchAction(path),
  WebSearch: ({ query }) => searchAction(query),
  Edit: edit,
  MultiEdit: edit,
  Write: ({ file_path, content }) => changeAction(file_path, content),
  NotebookEdit: ({ notebook_path, new_source }) => changeAction(notebook_path, new_source),
  Bash: shell,
  PowerShell: shell,
  Monitor: shell,
  BashOutput: ({ bash_id }) => pollAction(bash_id),
  TaskOutput: ({ task_id }) => pollAction(task_id),
  TodoWrite: ({ todos }) => taskListAction(todos),
  TaskCreate: ({ subject }) => taskAction({ title: text(subject), status: "pending" }),
  TaskUpdate: (args) => taskAction({ id: idText(args.taskId), title: text(args.subject), status: taskStatus(args) }),
  TaskGet: other,
  TaskList: other,
  TaskStop: stop,
  KillShell: stop,
  KillBash: stop,
  Skill: ({ skill, command }) => ({ kind: "other", subject: text(skill ?? command) }),
  AskUserQuestion: ({ questions }) => questionAction(questions),
  ExitPlanMode: ({ plan }) => planAction(plan),
  Task: subagent,
  Agent: subagent,
};

const EXIT = /^Exit code (-?\d+)\n?/;
const REFUSED =
  /^(?:The user doesn't want to|Permission (?:for|to use) |Claude requested permissions|\[Request interrupted|(?:Hook )?PreToolUse:)|requires? approval|was blocked/;
const STARTED =
  /^(?:Command [^\n]{0,80}background[^\n]{0,20}ID:|Async agent launched[^\n]*\nagentId:|Monitor started \(task) (\w+)/;

function result({ content, isError }: StoredResult, action: ToolAction): ToolResult {
  const said = (content.split("<system-reminder>", 1)[0] ?? "").replace(/\n?<\/persisted-output>$/, "");
  const opening = said.slice(0, 400);
  if (isError) {
    const exit = EXIT.exec(opening);
    // Claude Code puts this tag around its own reasons for not running a command.
    const wasBlocked = action.kind === "command" && opening.startsWith("<tool_use_error>");
    if (wasBlocked || (!exit && REFUSED.test(opening))) return refusedResult();
    if (action.kind === "poll") return { status: "running", output: "" };
    return endedResult(blockText(opening, "tool_use_error") || said.slice(exit?.[0].length), true, exit?.[1]);
  }
  if (action.kind === "poll") return action.stops ? stoppedResult() : polled(said);
  if (action.kind === "tasks") return { ...endedResult(said, false), handle: newTaskId(said) };
  const handle = action.kind === "command" || action.kind === "subagent" ? STARTED.exec(opening)?.[1] : undefined;
  if (handle) return { status: "running", handle, output: "" };
  // Claude Code marks a command that exits with another status as an error.
  return endedResult(said, false, action.kind === "command" ? 0 : undefined);
}

function polled(said: string): ToolResult {
  const output = ["output", "stdout", "stderr"].flatMap((name) => blockText(said, name).trim() || []).join("\n");
  const status = blockText(said, "status");
  if (!/^<\w*status>/.test(said)) return { status: "running", output: said.replace(/^ *\d+[→\t]/gm, "") };
  if (status === "running" || status === "pending") return { status: "running", output };
  if (status === "killed") return stoppedResult(output);
  return endedResult(output, status !== "completed", blockText(said, "exit_code") || undefined);
}

export const claudeCodeTools: ToolReader = { action: actionsFrom(TOOLS), result };
