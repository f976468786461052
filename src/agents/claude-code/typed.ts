// Tells the person's words from what Claude Code and editors put into user-role messages.

import { type Json, object, text } from "../../core/json.ts";
import type { Entry, ToolCall } from "../../core/session/message.ts";
import { blockText, withoutBlocks, withoutPastedSummary } from "../../core/session/wrapper.ts";
import { findEnvelope, splitAddedBlocks, textOf } from "../content.ts";
import { noteAnswers } from "../questions.ts";

const INJECTED_BLOCKS = [
  "foldcheck-record",
  "local-command-caveat",
  "local-command-stdout",
  "local-command-stderr",
  "bash-stdout",
  "bash-stderr",
  "teammate-message",
  "cross-session-message",
];
const INJECTED_MESSAGE =
  /^(\[Request interrupted by user|Caveat: The messages below|<(task|bash|agent)-notification>|<ci-monitor-event>|Stop hook feedback:|Unknown (slash command|skill): )/;
/** What other sessions, agents and services send. Claude Code adds sentences of its own around it. */
const RELAYED =
  /^\s*(<(teammate-message|cross-session-message|agent-message|non-user-message|coordinator-task|scheduled-task|channel source|tick)[\s>=]|(Another Claude session|A peer session|The coordinator) sent a message( while you were working)?:|Activity was observed in the bound conversation( while you were working)?:|\[SYSTEM NOTIFICATION)/;
const FROM_AGENT = /<(?:teammate-message|cross-session-message|agent-message)[\s>]/;
/** Claude Code puts the person's own input in these. */
const OWN_TAG = /^\s*<(?:command-|bash-input|user-memory|pasted_|previous-context)/;
/** The closing tag repeats the id. */
const PASTE = /<pasted_content( id="\w+")?>\n?(.*?)\n?<\/pasted_content(?:\1)?>/gs;
/** Claude Code's own text, in the place of a reason, when the person chooses to talk about a question. */
const CLARIFYING = /^The user (?:wants to clarify|has indicated)/;
const REFUSAL = /^(The user doesn't want to (proceed|take this action)|Permission (for|to use) .{0,200}denied)/;
const REFUSAL_REASON = /(?:the user said|reason for the rejection):\s*/;

const readOrigin = (record: Json): string => text(record.origin) || text(object(record.origin).kind);

/** Whether the fields of a message, or of a queued one, allow that the person wrote it. */
export const isFromPerson = (record: Json): boolean =>
  !record.isMeta &&
  !record.scheduledTaskId &&
  record.promptSource !== "system" &&
  (record.commandMode ?? "prompt") === "prompt" &&
  ["", "human"].includes(readOrigin(record));

const isInjected = (content: string, record: Json): boolean =>
  record.promptSource !== "typed" && INJECTED_MESSAGE.test(content);

/** A client gives its own messages a human origin too, so one in tags that we do not know could be either's. */
export const mayBeTheirs = (content: string, record: Json): boolean =>
  readOrigin(record) === "human" &&
  !isInjected(content, record) &&
  !OWN_TAG.test(content) &&
  isOnlyTags(withoutBlocks(content, ["system-reminder", ...INJECTED_BLOCKS]));

export const relaysAgent = (content: string): boolean => FROM_AGENT.test(content.slice(0, 300));

/** The person's words in a user message, or `undefined` if they typed none of it. */
export function readTyped(content: unknown, record: Json): Partial<Entry> | undefined {
  const whole = textOf(content);
  if (isInjected(whole, record)) return undefined;
  const isCertain = record.promptSource === "typed";
  // A client can also add a block of its own, under a tag that we have never seen.
  const isAdded = (said: string) => !isCertain && !OWN_TAG.test(said) && isOnlyTags(said);
  const blocks = [content].flat().map((block) => textOf([block]));
  const own = textOf(blocks.filter((said) => !isAdded(said)));
  const { words, added } = isCertain ? { words: own, added: undefined } : splitAddedBlocks(own);
  const typed = extractWords(words, record);
  if (typed === undefined) return undefined;
  const body = textOf([
    ...blocks.filter((said) => isAdded(said) && findEnvelope(said) !== "system-reminder"),
    added?.body,
  ]);
  const pastes = [...typed.matchAll(PASTE)].map(([, , pasted = ""]) => pasted.trim());
  return {
    typed: typed.replace(PASTE, "$2").trim(),
    ...(pastes.length > 0 && { pastes }),
    ...(body && { kind: "client", name: added?.name ?? findEnvelope(body), body }),
  };
}

function isOnlyTags(said: string): boolean {
  const names = /^\s*</.test(said) ? said.match(/(?<=(?:^|>)\s{0,8}<)[a-z]\w*[-_][\w-]+(?=[\s>])/gm) : null;
  return !!names && !withoutBlocks(said, [...new Set(names.slice(0, 50))]).trim();
}

function extractWords(content: string, record: Json = {}): string | undefined {
  if (isInjected(content, record)) return undefined;
  const unframed = withoutBlocks(content, ["system-reminder"]);
  if (readOrigin(record) !== "human" && RELAYED.test(unframed)) return undefined;
  const own = withoutPastedSummary(withoutBlocks(unframed, INJECTED_BLOCKS).trim());
  if (own.startsWith("<command-")) {
    // Our own command asks nothing of the agent.
    if (blockText(own, "command-name") === "/foldcheck") return undefined;
    const args = blockText(own, "command-args").trim();
    // A command that prompts the model leads with its message. One that only acts locally leads with its name.
    const isPrompt = args || own.startsWith("<command-message>");
    return isPrompt ? `${blockText(own, "command-name")} ${args}`.trim() : undefined;
  }
  if (own.startsWith("<bash-input>")) return `! ${blockText(own, "bash-input")}`;
  if (own.startsWith("<user-memory-input>")) return blockText(own, "user-memory-input");
  return record.promptSource !== "typed" && !own.startsWith("<pasted_") && isOnlyTags(own)
    ? undefined
    : own || undefined;
}

/** Adds what the person said through a tool's result. `stored` is the record's structured copy of that result. */
export function noteReaction(result: Entry, call: ToolCall | undefined, stored: unknown): void {
  const { content, isError } = result;
  const detail = object(stored);
  if (isError) {
    // A call that was refused has no output, so a tool that ran can only be imitating a refusal.
    const hasRun = (!!stored && typeof stored === "object") || text(stored).startsWith("Error: Exit code");
    const reason = !hasRun && REFUSAL.test(content) ? REFUSAL_REASON.exec(content) : null;
    const said = reason && content.slice(reason.index + reason[0].length).split("\n\nNote: The user's next")[0];
    if (said && !CLARIFYING.test(said)) result.typed = extractWords(said);
  } else if (call?.name === "ExitPlanMode") {
    if (!content.startsWith("User has approved your plan")) return;
    result.approvedPlan = text(detail.plan) || content.split(/## Approved Plan.*\n/)[1];
  } else if ((call?.name ?? "AskUserQuestion") === "AskUserQuestion" && detail.questions && detail.answers) {
    const answers = Object.entries(object(detail.answers));
    const notes = (question: string) => text(object(object(detail.annotations)[question]).notes);
    const typed = answers.map(([question, answer]) =>
      `${[answer].flat().map(text).join(", ")} ${notes(question)}`.trim(),
    );
    if (!typed.some(Boolean)) return;
    Object.assign(result, { typed: typed.join(" / "), question: answers.map(([question]) => question).join(" / ") });
  } else {
    noteAnswers(result, call);
  }
}
