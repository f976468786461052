// Codex's tools, and how it frames their results.
import { type Json, object, text, tryParse } from "../../core/json.ts";
import type { StoredResult, ToolAction, ToolReader, ToolResult } from "../../core/session/tool-use.ts";
import {
  commandAction,
  idText,
  patchAction,
  pollAction,
  questionAction,
  readAction,
  searchAction,
  subagentAction,
  taskListAction,
} from "../tools/actions.ts";
import { actionsFrom, endedResult, refusedResult, stoppedResult, type ToolTable } from "../tools/reader.ts";
import { hasScriptFrame, scriptAction, scriptHandle, scriptResult } from "./scripts.ts";

const shell = ({ command, cmd, workdir }: Json) => commandAction(command ?? cmd, workdir);
const script = ({ code, input }: Json, raw: unknown) => scriptAction(text(code ?? input ?? raw));

const TOOLS: ToolTable = {
  exec_command: shell,
  shell,
  shell_command: shell,
  local_shell_call: ({ command, working_directory }) => commandAction(command, working_directory),
  exec: script,
  wait: ({ cell_id, ids }) =>
    ids ? pollAction(ids) : { kind: "poll", handles: [scriptHandle(idText(cell_id))], resumes: true },
  write_stdin: ({ session_id }) => pollAction(session_id),
  apply_patch: ({ input, patch }, raw) => patchAction(input ?? patch ?? raw),
  view_image: ({ path }) => readAction(path),
  read_file: ({ file_path }) => readAction(file_path),
  grep_files: ({ pattern }) => searchAction(pattern),
  list_dir: ({ dir_path }) => searchAction(dir_path),
  update_plan: ({ plan }) => taskListAction(plan),
  request_user_input: ({ questions }) => questionAction(questions),
  spawn_agent: ({ task_name, agent_type, message }) => subagentAction(task_name ?? agent_type, message),
  wait_agent: ({ targets, ids }) => pollAction(targets ?? ids),
  close_agent: ({ target, id }) => pollAction(target ?? id),
};

const OUTPUT_MARK = /^Output:\n?/m;
const EXIT = /^(?:Process exited with code|Exit code:) (-?\d+)$/m;
const RUNNING = /^Process running with session ID (\d+)$/m;
const REFUSED =
  /^(?:(?:exec command|patch) rejected|aborted|(?:exec_command|shell_command) failed|failed to parse function)|rejected by user/;
/** The frame repeats the command, which can be a long script. */
const LONGEST_FRAME = 50_000;

function result({ content, isError }: StoredResult, action: ToolAction, handle = ""): ToolResult {
  if (hasScriptFrame(content)) return scriptResult(content, action);
  if (content.startsWith("{")) {
    const stored = structured(object(tryParse(content)), action, handle);
    if (stored) return stored;
  }
  const mark = OUTPUT_MARK.exec(content.slice(0, LONGEST_FRAME));
  const frame = content.slice(0, mark?.index ?? 200);
  const [exit, running] = [EXIT.exec(frame), RUNNING.exec(frame)];
  const output = content
    .slice(mark ? mark.index + mark[0].length : exit?.[0].length)
    .replace(/^Total output lines: \d+\n/, "");
  if (running) return { status: "running", handle: running[1], output };
  if (!exit && action.kind === "command" && frame.includes("aborted by user after")) return stoppedResult();
  if (!exit && isError && REFUSED.test(frame)) return refusedResult();
  // A poll that fails tells nothing of the command that it asked after.
  if (!exit && action.kind === "poll") return { status: "running", output: "" };
  return endedResult(output, isError, exit?.[1]);
}

/** Results in JSON: those of commands in older versions, and those about subagents. */
function structured(stored: Json, action: ToolAction, handle: string): ToolResult | undefined {
  const { exit_code: exitCode } = object(stored.metadata);
  if (typeof exitCode === "number") return endedResult(text(stored.output), false, exitCode);
  const agent = text(stored.agent_id ?? stored.task_name);
  if (action.kind === "subagent" && agent) return { status: "running", handle: agent, output: "" };
  if (action.kind !== "poll") return undefined;
  const state = object(stored.previous_status ?? object(stored.status)[handle]);
  if ("errored" in state) return endedResult(text(state.errored), true);
  return "completed" in state ? endedResult(text(state.completed), false) : { status: "running", output: "" };
}

/** Whether a result has Codex's frame around it. */
export const hasCodexFrame = (content: string): boolean =>
  /^(?:Chunk ID: |Wall time:? |Process (?:exited|running) with |\{"output")/m.test(content.slice(0, 400));

export const codexTools: ToolReader = { action: actionsFrom(TOOLS), result };
