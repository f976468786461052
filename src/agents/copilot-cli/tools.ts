// Copilot CLI's tools, and how it reports their results.
import { type Json, text } from "../../core/json.ts";
import type { StoredResult, ToolAction, ToolReader, ToolResult } from "../../core/session/tool-use.ts";
import {
  changeAction,
  commandAction,
  patchAction,
  planAction,
  pollAction,
  questionAction,
  readAction,
  searchAction,
  stopAction,
  subagentAction,
} from "../tools/actions.ts";
import { actionsFrom, endedResult, refusedResult, stoppedResult, type ToolTable } from "../tools/reader.ts";

const view = ({ path }: Json) => readAction(path);
const create = ({ path, file_text }: Json) => changeAction(path, file_text, undefined, "created");
const edit = ({ path, new_str, old_str }: Json) => changeAction(path, new_str, old_str);
const search = ({ pattern }: Json) => searchAction(pattern);
const shell = ({ command }: Json) => commandAction(command);
const poll = ({ shellId }: Json) => pollAction(shellId);

const stop = ({ shellId }: Json) => stopAction(shellId);

const TOOLS: ToolTable = {
  view,
  create,
  edit,
  str_replace_editor: (args) => (args.command === "view" ? view : args.command === "create" ? create : edit)(args),
  apply_patch: ({ input }, raw) => patchAction(input ?? raw),
  grep: search,
  rg: search,
  glob: search,
  web_fetch: ({ url }) => readAction(url),
  web_search: ({ query }) => searchAction(query),
  bash: shell,
  powershell: shell,
  read_bash: poll,
  read_powershell: poll,
  write_bash: poll,
  write_powershell: poll,
  stop_bash: stop,
  stop_powershell: stop,
  read_agent: ({ agent_id }) => pollAction(agent_id),
  task: ({ description, prompt }) => subagentAction(description, prompt),
  ask_user: ({ question, message }) => questionAction([{ question: question ?? message }]),
  exit_plan_mode: ({ summary }) => planAction(summary),
  skill: ({ skill }) => ({ kind: "other", subject: text(skill) }),
  sql: ({ description }) => ({ kind: "other", subject: text(description) }),
};

const REFUSED =
  /^(?:The user rejected this tool call|Denied by|Command (?:not executed|blocked)|Permission (?:denied (?:because|and could)|to run this tool))/;
const ENDED = /\n?<(?:shellId: \S+ completed|exited) with exit code (-?\d+)>/;
const RUNNING = /\n?<command (?:started in [a-z ]+ )?with shellId: ([^\s>]+)[^>]*>/;

function result({ content, isError, exitCode }: StoredResult, action: ToolAction): ToolResult {
  const { kind } = action;
  if (isError && REFUSED.test(content)) return refusedResult();
  const agent = kind === "subagent" && /^Agent started in background with agent_id: ([\w-]+)/.exec(content)?.[1];
  if (agent) return { status: "running", handle: agent, output: "" };
  // A poll that fails tells nothing of the job that it asked after.
  if (kind === "poll" && isError && exitCode === undefined) return { status: "running", output: "" };
  if (kind === "poll" && action.stops) return stoppedResult();
  if (kind === "poll" && /^Agent is still running/.test(content)) return { status: "running", output: "" };
  if (kind !== "command" && kind !== "poll") return endedResult(content, isError);
  const status = exitCode ?? ENDED.exec(content)?.[1];
  const handle = status === undefined ? RUNNING.exec(content)?.[1] : undefined;
  if (handle) return { status: "running", handle, output: content.replace(RUNNING, "") };
  return endedResult(content.replace(ENDED, ""), isError, status);
}

export const copilotTools: ToolReader = { action: actionsFrom(TOOLS), result };
