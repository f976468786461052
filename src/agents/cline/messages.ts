// Cline's messages, which are lists of blocks, and the entries that they stand for.

import { count, instant, isObject, type Json, list, object, objects, text, tryParse } from "../../core/json.ts";
import { type Entry, type EntryPlace, makeEntry, type ToolCall } from "../../core/session/message.ts";
import { withoutBlocks, withoutPastedSummary } from "../../core/session/wrapper.ts";
import { ownWords } from "../chat/typed.ts";
import { findEnvelope, makeEntryWith, makeUnknownEntry, readExtras, textOf } from "../content.ts";
import { noteHandIn } from "../hand-in.ts";
import { noteAnswers } from "../questions.ts";

export const SUMMARY_KIND = "compaction_summary";

const INPUT_TAGS = /^<user_input\b[^>]*>|<\/user_input>$/g;
/** A slash command is stored as its instructions, which the person did not type. */
const SLASH_COMMAND = /<user_command slash="([^"]*)">(.*?)<\/user_command>/gs;
/** Cline sends these in the person's name, and hides them in its chat. */
const CANNED = /^\[TASK RESUMPTION\]|^The user approved switching to act mode\. Continue with the approved plan now\.$/;

/** A message with its entries. One that holds several results has an entry for each. */
export interface ClineMessage {
  message: Json;
  entries: Entry[];
}

const readBlocks = ({ content }: Json): Json[] =>
  typeof content === "string" ? [{ type: "text", text: content }] : objects(content);
const ofType = (blocks: Json[], wanted: string): Json[] => blocks.filter(({ type }) => type === wanted);

function promptEntry(place: EntryPlace, blocks: Json[], { kind, displayRole, userRunSpan }: Json): Entry {
  const said = textOf(blocks);
  if (kind === SUMMARY_KIND) return makeEntry({ ...place, role: "user", content: said, isSummary: true });
  const content = said.replace(INPUT_TAGS, "");
  // Reminders and what hooks add are marked as the system's, or as starting no run.
  const isTyped = said.startsWith("<user_input") || (displayRole !== "system" && userRunSpan !== 0 && !kind);
  const added = blocks
    .flatMap((block) => findEnvelope(text(block.text)) ?? [])
    .filter((tag) => !tag.startsWith("user_"));
  const unframed = withoutBlocks(said, [
    "mode_notice",
    ...added.filter((tag) => tag !== "previous-context-summary"),
  ]).trim();
  const words = ownWords(unframed.replace(INPUT_TAGS, "").replace(SLASH_COMMAND, "/$1"));
  const extras = readExtras(blocks);
  const isOwn = isTyped && !CANNED.test(words) && (words || extras.attachments?.length);
  const [, name, body] = [...content.matchAll(SLASH_COMMAND)][0] ?? [];
  const command = body ? ({ kind: "instructions", name, body: body.trim() } as const) : {};
  return makeEntryWith(
    { ...place, role: "user", content, typed: isOwn ? withoutPastedSummary(words) : undefined, ...command },
    extras,
  );
}

/** The commands of one call run side by side and each ends in its own way, so each counts as a call. */
function splitCall({ id, name, input }: Json): ToolCall[] {
  const call = { id: text(id), name: text(name), args: input };
  const commands = name === "run_commands" ? list(object(input).commands) : [];
  if (commands.length < 2) return [call];
  return commands.map((command, index) => ({ ...call, id: `${call.id}#${index}`, args: { commands: [command] } }));
}

/** A result for each call that `splitCall` made. An error, such as a refusal, is that of them all. */
function splitResult(block: Json, calls: ToolCall[] = []): Json[] {
  const split = calls.filter(({ id }) => id.startsWith(`${text(block.tool_use_id)}#`));
  if (!split.length) return [block];
  return split.map(({ id }, at) => ({ ...block, tool_use_id: id, content: list(block.content)[at] ?? block.content }));
}

function replyEntry(place: EntryPlace, blocks: Json[], { metrics, modelInfo }: Json): Entry {
  const toolCalls = ofType(blocks, "tool_use").flatMap(splitCall);
  const { cacheReadTokens, cacheWriteTokens, outputTokens } = object(metrics);
  const [model, output] = [text(object(modelInfo).id) || undefined, count(outputTokens)];
  const usage =
    cacheReadTokens === undefined
      ? undefined
      : { model, cacheRead: count(cacheReadTokens), cacheWrite: count(cacheWriteTokens), output };
  return makeEntryWith({ ...place, role: "assistant", content: textOf(blocks), toolCalls, usage }, readExtras(blocks));
}

/** Its own tools give `{query, result, error, success}` for each thing asked, as a list or encoded in a string. */
function resultEntry(place: EntryPlace, { content, tool_use_id, is_error }: Json): Entry {
  const given = /^\[?\{"(query|error)":/.test(text(content)) ? (tryParse(text(content)) ?? content) : content;
  const parts = [given].flat();
  const wordsOf = (part: unknown): string =>
    isObject(part) && !part.type
      ? textOf([text(part.error), textOf(part.result)]) || ("success" in part ? "" : JSON.stringify(part))
      : textOf([part]);
  const isError = is_error === true || objects(parts).some(({ success }) => success === false);
  return makeEntryWith(
    { ...place, role: "tool", content: textOf(parts.map(wordsOf)), toolCallId: text(tool_use_id), isError },
    readExtras(parts.flatMap((part) => [part, ...list(object(part).result)]).filter((part) => object(part).type)),
  );
}

/** `origin` names the list, for messages that have no id. A message's `line` is its number in the list. */
export function readMessages(messages: Json[], origin: string): ClineMessage[] {
  let reply: Entry | undefined;
  const callOf = (id: unknown): ToolCall | undefined => reply?.toolCalls?.find((call) => call.id === id);
  return messages.map((message, index) => {
    const place = { id: text(message.id) || `${origin}:${index}`, line: index + 1, time: instant(message.ts) };
    const blocks = readBlocks(message);
    if (message.role === "assistant") {
      reply = replyEntry(place, blocks, message);
      return { message, entries: [reply] };
    }
    if (message.role !== "user") return { message, entries: [makeUnknownEntry(place, message.role, message)] };
    // The ids of the messages that hold results can change on resume, so a result is named after its call.
    const results = ofType(blocks, "tool_result").flatMap((block) => splitResult(block, reply?.toolCalls));
    const entries = results.map((block) => {
      const entry = resultEntry({ ...place, id: `${reply?.id}:${text(block.tool_use_id)}` }, block);
      const call = callOf(block.tool_use_id);
      noteAnswers(entry, call);
      noteHandIn(entry, call);
      if (call?.name === "skills" && !entry.isError)
        Object.assign(entry, { kind: "instructions", name: text(object(call.args).skill) });
      return entry;
    });
    const rest = blocks.filter(({ type }) => type !== "tool_result");
    if (rest.length) entries.push(promptEntry(place, rest, object(message.metadata)));
    for (const entry of entries.slice(1)) entry.joinsPrevious = true;
    return { message, entries };
  });
}

export const readPromptTokens = ({ metrics }: Json): number | undefined =>
  count(object(metrics).inputTokens) || undefined;

/** Names a message without which the conversation cannot be replayed. */
export const strangeShape = ({ content }: Json): string | undefined =>
  typeof content === "string" || Array.isArray(content) ? undefined : 'a message with no "content"';
