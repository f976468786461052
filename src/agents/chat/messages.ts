import { count, instant, isObject, type Json, object, objects, text, tryParse } from "../../core/json.ts";
import { type Entry, type Message, makeEntry, type ToolCall } from "../../core/session/message.ts";
import { isWrapped, withoutBlocks } from "../../core/session/wrapper.ts";
import { imageTokens, textOf } from "../content.ts";
import { attachTools } from "../tools/reader.ts";
import { chatTools } from "./tools.ts";

const ROLES = new Map<string, Message["role"]>([
  ["system", "system"],
  ["developer", "system"],
  ["user", "user"],
  ["assistant", "assistant"],
  ["tool", "tool"],
  ["function", "tool"],
]);

const resultIdOf = (message: Json): string => text(message.toolCallId ?? message.tool_call_id);

const roleOf = (message: Json): Message["role"] | undefined =>
  ROLES.get(text(message.role).trim().toLowerCase()) ?? (message.role && resultIdOf(message) ? "tool" : undefined);

const blocksOf = ({ content }: Json, type: string): Json[] => objects(content).filter((block) => block.type === type);

/** The message in a log's item, which is bare or sits under `message`. */
export function messageIn(item: Json): Json | undefined {
  return [item, item.message].find((value): value is Json => isObject(value) && !!roleOf(value));
}

function callsOf(message: Json): ToolCall[] {
  const listed = objects(message.toolCalls ?? message.tool_calls);
  return [...listed, ...blocksOf(message, "tool_use")].map((call) => {
    const { name, args, input, arguments: encoded } = object(call.function ?? call.custom ?? call);
    return { id: text(call.id), name: text(name), args: args ?? input ?? tryParse(text(encoded)) ?? encoded };
  });
}

/** Reads our own message shape, OpenAI's or Anthropic's. `inPrefix` says that only system messages came before. */
export function entryOf(item: Json, id: string, line: number, inPrefix: boolean): Entry | undefined {
  const message = messageIn(item);
  if (!message) return undefined;
  // Anthropic's shape holds a step's results in one user message, where no tail may start.
  const results = blocksOf(message, "tool_result");
  const role = results.length ? "tool" : (roleOf(message) ?? "user");
  const said = isObject(message.content) ? JSON.stringify(message.content) : textOf(message.content);
  const content = [...results.map((result) => textOf(result.content)), said].filter(Boolean).join("\n");
  const time = instant(item.ts ?? item.timestamp);
  const toolCallId = resultIdOf(message) || text(results[0]?.tool_use_id) || undefined;
  const entry = makeEntry(
    { id, line, time, role, content, toolCalls: callsOf(message), toolCallId },
    imageTokens([message, ...results].flatMap((holder) => holder.content)),
  );
  const typed = () => withoutBlocks(said, ["system-reminder"]).trim();
  if (results[0]?.is_error) entry.isError = true;
  if (isWrapped(content) && role !== "tool") entry.isSummary = true;
  else if (role === "system") entry.isPrefix = inPrefix;
  else if (role === "user") entry.typed = typed();
  else if (results.length) entry.typed = typed() || undefined;
  else if (role === "assistant") entry.promptTokens = count(object(item.usage).prompt_tokens) || undefined;
  return entry;
}

/** Entries for a list of messages held in memory. A message's line is its place in the list. */
export function entriesOf(messages: readonly unknown[]): Entry[] {
  const entries: Entry[] = [];
  messages.forEach((message, index) => {
    const entry = entryOf(object(message), String(index), index + 1, entries.at(-1)?.isPrefix ?? !entries.length);
    if (entry) entries.push(entry);
  });
  attachTools(entries, chatTools);
  return entries;
}
