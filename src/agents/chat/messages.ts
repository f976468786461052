import { count, instant, isObject, type Json, object, objects, text, tryParse } from "../../core/json.ts";
import { type Entry, type Message, makeEntry, type ToolCall } from "../../core/message.ts";
import { isWrapped, withoutBlocks } from "../../core/wrapper.ts";
import { imageTokens, textOf } from "../content.ts";

const ROLES = new Map<unknown, Message["role"]>([
  ["system", "system"],
  ["developer", "system"],
  ["user", "user"],
  ["assistant", "assistant"],
  ["tool", "tool"],
  ["function", "tool"],
]);

/** The message in a log's item, which is bare or sits under `message`. */
export function messageIn(item: Json): Json | undefined {
  return [item, item.message].find((value): value is Json => isObject(value) && ROLES.has(value.role));
}

function callsOf(message: Json): ToolCall[] {
  return objects(message.toolCalls ?? message.tool_calls).map((call) => {
    const { name, args, arguments: encoded } = isObject(call.function) ? call.function : call;
    return { id: text(call.id), name: text(name), args: args ?? tryParse(text(encoded)) ?? encoded };
  });
}

/** Reads our own message shape or OpenAI's. `inPrefix` says that only system messages came before. */
export function entryOf(item: Json, id: string, line: number, inPrefix: boolean): Entry | undefined {
  const message = messageIn(item);
  const role = ROLES.get(message?.role);
  if (!message || !role) return undefined;
  const content = isObject(message.content) ? JSON.stringify(message.content) : textOf(message.content);
  const time = instant(item.ts ?? item.timestamp);
  const toolCallId = text(message.toolCallId ?? message.tool_call_id) || undefined;
  const entry = makeEntry(
    { id, line, time, role, content, toolCalls: callsOf(message), toolCallId },
    imageTokens(message.content),
  );
  if (isWrapped(content) && role !== "tool") entry.isSummary = true;
  else if (role === "system") entry.isPrefix = inPrefix;
  else if (role === "user") entry.typed = withoutBlocks(content, ["system-reminder"]).trim();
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
  return entries;
}
