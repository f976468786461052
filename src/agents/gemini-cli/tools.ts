// Gemini CLI's tools, and how it frames their results. Qwen Code began as a copy of it, and shares most of this.
import type { Json } from "../../core/json.ts";
import type { StoredResult, ToolAction, ToolReader, ToolResult } from "../../core/session/tool-use.ts";
import {
  changeAction,
  commandAction,
  planAction,
  questionAction,
  readAction,
  searchAction,
  subagentAction,
  taskListAction,
} from "../tools/actions.ts";
import { actionsFrom, endedResult, refusedResult, stoppedResult, type ToolTable } from "../tools/reader.ts";

export const replaceAction = ({ file_path, new_string, old_string }: Json): ToolAction =>
  changeAction(file_path, new_string, old_string, old_string === "" ? "created" : "edited");

export const GEMINI_TOOLS: ToolTable = {
  read_file: ({ file_path, absolute_path }) => readAction(file_path ?? absolute_path),
  read_many_files: ({ include, paths }) => readAction(paths ?? include),
  web_fetch: ({ url, prompt }) => readAction(url ?? prompt),
  glob: ({ pattern }) => searchAction(pattern),
  grep_search: ({ pattern }) => searchAction(pattern),
  search_file_content: ({ pattern }) => searchAction(pattern),
  list_directory: ({ dir_path, path }) => searchAction(dir_path ?? path),
  google_web_search: ({ query }) => searchAction(query),
  replace: replaceAction,
  write_file: ({ file_path, content }) => changeAction(file_path, content),
  run_shell_command: ({ command, dir_path, directory }) => commandAction(command, dir_path ?? directory),
  write_todos: ({ todos }) => taskListAction(todos),
  ask_user: ({ questions }) => questionAction(questions),
  exit_plan_mode: ({ plan }) => planAction(plan),
  invoke_agent: ({ agent_name, prompt }) => subagentAction(agent_name, prompt),
  codebase_investigator: ({ objective }) => subagentAction("codebase_investigator", objective),
};

const OUTPUT_MARK = /^(?:Output|Stdout): ?(?:\(empty\))?/m;
const IN_BACKGROUND =
  /^(?:<untrusted_context>\s*)?Command (?:moved to|is running in) background[^\n]*?PID: (\d+)|^Background (?:shell started|agent launched).*\n\w*[iI]d: (\S+)/;
const TRAILER = /\n(?:Error: \(none\)|Stderr: \(empty\)|(?:Exit Code|Signal|Background PIDs|Process Group PGID): .*)/g;
const TRAILER_LENGTH = 400;
const LONGEST_FRAME = 50_000;

function result({ content, isError }: StoredResult, action: ToolAction): ToolResult {
  if (
    /^(?:\[Operation Cancelled\]|Command was cancelled by user|Tool execution (?:denied|blocked|for .{0,80} denied)|Command rejected)/.test(
      content,
    )
  ) {
    return refusedResult();
  }
  const job = (action.kind === "command" || action.kind === "subagent") && IN_BACKGROUND.exec(content.slice(0, 400));
  if (job) return { status: "running", handle: job[1] ?? job[2], output: "" };
  if (action.kind !== "command") return endedResult(content, isError);
  if (/^Command (?:was automatically cancelled|timed out)/.test(content)) return stoppedResult(content);
  const mark = OUTPUT_MARK.exec(content.slice(0, LONGEST_FRAME));
  const body = content.slice(mark ? mark.index + mark[0].length : 0);
  const ending = body.slice(-TRAILER_LENGTH);
  const output = body.slice(0, -TRAILER_LENGTH) + ending.replace(TRAILER, "");
  // Newer versions state only a status other than 0.
  const ranToItsEnd = mark && !isError && !/^(?:Signal: [1-9A-Z]|Exit Code: )/m.test(ending);
  return endedResult(output, isError, /^Exit Code: (-?\d+)/m.exec(ending)?.[1] ?? (ranToItsEnd ? 0 : undefined));
}

/** Whether a result has Gemini CLI's frame around it. */
export const hasGeminiFrame = (content: string): boolean =>
  content.startsWith("[Operation Cancelled]") || /^Process Group PGID: /m.test(content.slice(-TRAILER_LENGTH));

export const geminiTools: ToolReader = { action: actionsFrom(GEMINI_TOOLS), result };
