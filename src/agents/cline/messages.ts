// Cline's messages, which are lists of blocks, and the entries that they stand for.
import { count, instant, isObject, type Json, list, object, objects, text, tryParse } from "../../core/json.ts";
import { type Entry, type EntryPlace, makeEntry, type ToolCall, tokensIn } from "../../core/session/message.ts";
import { withoutBlocks, withoutPastedSummary } from "../../core/session/wrapper.ts";
import { imageTokens, textOf } from "../content.ts";
import { noteAnswers } from "../questions.ts";

export const SUMMARY_KIND = "compaction_summary";

const KNOWN_BLOCKS = new Set(["text", "tool_use", "tool_result", "thinking", "redacted_thinking", "image", "file"]);
const INPUT_TAGS = /^<user_input\b[^>]*>|<\/user_input>$/g;
/** A slash command is stored as its instructions, which the person did not type. */
const SLASH_COMMAND = /<user_command slash="([^"]*)">.*?<\/user_command>/gs;

/** A message with its entries. One that holds several results has an entry for each. */
export interface Stored {
  message: Json;
  entries: Entry[];
}

const blocksOf = ({ content }: Json): Json[] =>
  typeof content === "string" ? [{ type: "text", text: content }] : objects(content);
const ofType = (blocks: Json[], wanted: string): Json[] => blocks.filter(({ type }) => type === wanted);

function promptEntry(place: EntryPlace, blocks: Json[], { kind, displayRole, userRunSpan }: Json): Entry {
  const said = textOf(blocks);
  if (kind === SUMMARY_KIND) return makeEntry({ ...place, role: "user", content: said, isSummary: true });
  const content = said.replace(INPUT_TAGS, "");
  // Reminders and what hooks add are marked as the system's, or as starting no run.
  const isTyped = said.startsWith("<user_input") || (displayRole !== "system" && userRunSpan !== 0 && !kind);
  const words = withoutBlocks(content, ["mode_notice"]).replace(SLASH_COMMAND, "/$1").trim();
  const attached = ofType(blocks, "file").reduce((sum, file) => sum + tokensIn(text(file.content)), 0);
  const typed = isTyped ? withoutPastedSummary(words) : undefined;
  return makeEntry({ ...place, role: "user", content, typed }, imageTokens(blocks) + attached);
}

/** The commands of one call run side by side and each ends in its own way, so each counts as a call. */
function callsOf({ id, name, input }: Json): ToolCall[] {
  const call = { id: text(id), name: text(name), args: input };
  const commands = name === "run_commands" ? list(object(input).commands) : [];
  if (commands.length < 2) return [call];
  return commands.map((command, index) => ({ ...call, id: `${call.id}#${index}`, args: { commands: [command] } }));
}

/** A result for each call that `callsOf` made. An error, such as a refusal, is that of them all. */
function resultsOf(block: Json, calls: ToolCall[] = []): Json[] {
  const split = calls.filter(({ id }) => id.startsWith(`${text(block.tool_use_id)}#`));
  if (!split.length) return [block];
  return split.map(({ id }, at) => ({ ...block, tool_use_id: id, content: list(block.content)[at] ?? block.content }));
}

function replyEntry(place: EntryPlace, blocks: Json[]): Entry {
  const toolCalls = ofType(blocks, "tool_use").flatMap(callsOf);
  const thinking = blocks.reduce((sum, block) => sum + tokensIn(text(block.thinking)), 0);
  return makeEntry({ ...place, role: "assistant", content: textOf(blocks), toolCalls }, thinking);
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
  return makeEntry(
    { ...place, role: "tool", content: textOf(parts.map(wordsOf)), toolCallId: text(tool_use_id), isError },
    imageTokens(parts.flatMap((part) => [part, ...list(object(part).result)])),
  );
}

/** `origin` names the list, for messages that have no id. A message's `line` is its number in the list. */
export function readMessages(messages: Json[], origin: string): Stored[] {
  let reply: Entry | undefined;
  const callOf = (id: unknown): ToolCall | undefined => reply?.toolCalls?.find((call) => call.id === id);
  return messages.map((message, index) => {
    const place = { id: text(message.id) || `${origin}:${index}`, line: index + 1, time: instant(message.ts) };
    const blocks = blocksOf(message);
    if (message.role === "assistant") {
      reply = replyEntry(place, blocks);
      return { message, entries: [reply] };
    }
    // The ids of the messages that hold results can change on resume, so a result is named after its call.
    const results = ofType(blocks, "tool_result").flatMap((block) => resultsOf(block, reply?.toolCalls));
    const entries = results.map((block) => {
      const entry = resultEntry({ ...place, id: `${reply?.id}:${text(block.tool_use_id)}` }, block);
      noteAnswers(entry, callOf(block.tool_use_id));
      return entry;
    });
    const rest = blocks.filter(({ type }) => type !== "tool_result");
    if (rest.length) entries.push(promptEntry(place, rest, object(message.metadata)));
    for (const entry of entries.slice(1)) entry.joinsPrevious = true;
    return { message, entries };
  });
}

export const promptTokensOf = ({ metrics }: Json): number | undefined =>
  count(object(metrics).inputTokens) || undefined;

/** Names a message that holds conversation in a form that we cannot read. */
export function strangeShape(message: Json): string | undefined {
  const { role, content } = message;
  if (role !== "user" && role !== "assistant") return `a message with the role "${text(role)}"`;
  if (typeof content !== "string" && !Array.isArray(content)) return 'a message with no "content"';
  const block = blocksOf(message).find(({ type }) => !KNOWN_BLOCKS.has(text(type)));
  return block && `a "${text(block.type)}" block`;
}
