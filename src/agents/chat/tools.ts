// The tools of a plain log, whose names are its own. Nothing is known of them, so all of this is a best effort.
import { text } from "../../core/json.ts";
import type { StoredResult, ToolAction, ToolReader, ToolResult } from "../../core/session/tool-use.ts";
import { claudeCodeTools } from "../claude-code/tools.ts";
import { hasScriptFrame, scriptAction } from "../codex/scripts.ts";
import { codexTools, hasCodexFrame } from "../codex/tools.ts";
import { geminiTools, hasGeminiFrame } from "../gemini-cli/tools.ts";
import { argumentsOf, pollAction } from "../tools/actions.ts";
import { guessAction } from "../tools/guess.ts";
import { endedResult, newTaskId, refusedResult } from "../tools/reader.ts";

/** How results open when their format has no flag for an error. */
const FAILURE =
  /^\W{0,3}(?:error\b(?![./\w-])|<tool_use_error>|failed\b|could not\b|permission denied|(?:\w+ ){0,3}(?:rejected|denied|cancell?ed|aborted)\b(?![./])|apply_patch\b.{0,30}failed|script failed|E[A-Z]{4,8}:)/i;
const EXIT =
  /^(?:exit code:?|(?:process|command) exited with code) ?(-?\d+)$|(?:"(?:exit_?code|return_?code)": ?|^<(?:return_?code|exit[-_]?code)>|^exitcode: )(-?\d+)/im;
const REFUSED =
  /doesn't want to|requires? approval|requested permissions|was blocked|(?:by|the) user\b|user (?:denied|rejected)|aborted/i;

function action(call: { name: string; args: unknown }): ToolAction {
  const args = argumentsOf(call.args);
  if (call.name === "wait" && args.cell_id) return codexTools.action(call);
  const handle = args.session_id ?? args.bash_id ?? args.task_id;
  if (handle !== undefined && /stdin|output|poll|wait/i.test(call.name)) return pollAction(handle);
  const source = text(args.code ?? args.input ?? call.args);
  return !source.startsWith("***") && /\btools\.\w+\(/.test(source) ? scriptAction(source) : guessAction(call);
}

/** A log may have been exported from an agent, so the frames of those are recognised first. */
function result(stored: StoredResult, called: ToolAction, handle?: string): ToolResult {
  const { content } = stored;
  if (hasScriptFrame(content)) return codexTools.result(stored, called, handle);
  if (called.kind === "command" || called.kind === "poll") {
    if (hasCodexFrame(content)) return codexTools.result(stored, called, handle);
    if (hasGeminiFrame(content)) return geminiTools.result(stored, called);
    if (/^(?:Command running in background|<(?:retrieval_)?status>)/.test(content)) {
      return claudeCodeTools.result(stored, called);
    }
  }
  const exit = EXIT.exec(content.slice(0, 400)) ?? EXIT.exec(content.slice(-120));
  const said = content.split("<system-reminder>", 1)[0] ?? "";
  const isError = stored.isError || FAILURE.test(content.slice(0, 80));
  if (!exit && isError && REFUSED.test(content.slice(0, 200))) return refusedResult();
  const ended = endedResult(exit?.[1] ? said.replace(exit[0], "") : said, isError, exit?.[1] ?? exit?.[2]);
  if (stored.isError) ended.status = "failed";
  return called.kind === "tasks" ? { ...ended, handle: newTaskId(content) } : ended;
}

export const chatTools: ToolReader = { action, result };
