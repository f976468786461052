// Tells the person's words from what a program has put into a user message or a tool's result.
import type { Entry, ToolCall } from "../../core/session/message.ts";
import { blockText, SUMMARY_CLOSE, SUMMARY_OPEN, withoutBlocks } from "../../core/session/wrapper.ts";
import { asksPerson, noteAnswers } from "../questions.ts";

const INJECTED = ["system-reminder", "environment_details", "file_content", "folder_content"];
const RESULT_TAGS = [
  "tool_response",
  "tool_result",
  "tool_output",
  "function_results",
  "function_result",
  "observation",
];
/** As Cline and its forks head a result. */
const RESULT_HEADING = /^\[([\w.-]+)(?: [^\n]*)?\] Result:\s*/;
const RESULT_LABEL =
  /^\[?(?:observation|(?:tool|function)[ _](?:call )?(?:result|output|response)s?)\b[^\n:\]]{0,80}[:\]]/i;
const WRITTEN_CALL = /^Action(?: Input)?:|<(?:tool_call|function_calls|tool_use)\b|"(?:tool|action|tool_name)":/m;
const LONGEST_REPLY = 30_000;
const WRITTEN_COMMAND = /^```\w*(?:bash|sh|shell)\w*\n(.*?)\n```|<(\w*bash\w*)>(.*?)<\/\2>/gms;
/** An exit status as a program frames it, in a tag or as a field of JSON. */
const EXIT_FRAME =
  /^(?:<exception>[^<]*<\/exception>\s*)?<(return_?code|exit[-_]?code)>\s*-?\d+\s*<\/\1>|^\{\s*"(?:return_?code|exit_?code)":\s*-?\d+/i;
/** Output in tags with nothing around them, or under a line that gives the exit status or calls it output. */
const OUTPUT_FRAME =
  /^<(output|stdout|stderr|warning|command[-_]\w+)>.*<\/[\w-]+>\s*$|^(?:exit|return)[ _]?code: -?\d+(?: \(execution|\s*\n|$)|^(?:command output|execution result)\b[^\n:]{0,40}:|^(?:The last|Your) command (?:<command>|ran successfully)/is;
/** The tools of Cline and its forks whose results can carry a comment. Any other tool would only be imitating one. */
const CLINE_TOOL = /^(?:attempt_completion|write_to_file|replace_in_file|apply_diff|execute_command|use_mcp_tool)$/;
const FEEDBACK =
  /^The user (?:denied this operation|has provided feedback|provided the following feedback)[^<]*<feedback>(.*)<\/feedback>$/s;

export const ownWords = (said: string): string =>
  withoutBlocks(said, INJECTED)
    .trim()
    .replace(/^<(task|user_message)>(.*)<\/\1>$/s, "$2")
    .trim();

/** Parts a summary from the words around it. Its tag in the middle of a sentence is only a mention. */
export function splitSummary(said: string): { summary: string; rest: string } | undefined {
  const start = said.trimStart().startsWith(SUMMARY_OPEN)
    ? said.indexOf(SUMMARY_OPEN)
    : said.indexOf(`${SUMMARY_OPEN}\n`);
  const close = start < 0 ? -1 : said.indexOf(SUMMARY_CLOSE, start);
  if (close < 0) return undefined;
  const end = close + SUMMARY_CLOSE.length;
  const rest = `${said.slice(0, start).trim()}\n${said.slice(end).trim()}`.trim();
  return { summary: rest ? said.slice(start, end) : said, rest };
}

/**
 * Finds tool output in a user message that nothing but its frame marks as such. It has to follow a step, and a label
 * that a person might also write counts only after a call. `rest` is what the person added.
 */
export function splitOutput(said: string, previous: Entry | undefined, isAwaited: boolean) {
  if (previous?.role !== "assistant" && previous?.role !== "tool") return undefined;
  const start = said.trimStart();
  const heading = RESULT_HEADING.exec(start);
  if (heading) return { name: heading[1], output: start.slice(heading[0].length), rest: "" };
  const tag = RESULT_TAGS.find((name) => start.startsWith(`<${name}>`) || start.startsWith(`<${name} `));
  // The last closing tag ends it, since the output itself may hold one.
  const close = tag ? start.lastIndexOf(`</${tag}>`) : -1;
  if (close >= 0) {
    const end = start.indexOf(">", close) + 1;
    return { output: start.slice(0, end), rest: start.slice(end).trim() };
  }
  const command = findWrittenCommand(previous.content);
  const isLabelled = RESULT_LABEL.test(start) && (isAwaited || command || WRITTEN_CALL.test(previous.content));
  const isFramed = EXIT_FRAME.test(start) || (command && OUTPUT_FRAME.test(start));
  return isLabelled || isFramed ? { output: start, rest: "" } : undefined;
}

/** The command that a reply asks its harness to run, where that is the reply's only block of code. */
export function findWrittenCommand(reply: string): string | undefined {
  const blocks = [...reply.slice(-LONGEST_REPLY).matchAll(WRITTEN_COMMAND)];
  return blocks.length === 1 ? (blocks[0]?.[1] ?? blocks[0]?.[3])?.trim() : undefined;
}

/** Marks what the person said through a tool: an answer to its question, or a comment on its call. */
export function noteWords(result: Entry, call: Omit<ToolCall, "id">): void {
  const { content } = result;
  const feedback = CLINE_TOOL.test(call.name) && FEEDBACK.exec(ownWords(content))?.[1];
  if (feedback) result.typed = feedback.trim();
  else if (asksPerson(call.name)) {
    const bare = { ...result, content: blockText(content, "answer").trim() || ownWords(content) };
    noteAnswers(bare, call);
    Object.assign(result, bare, { content });
  }
}
