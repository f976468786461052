import { count, instant, type Json, object, objects, text } from "../../core/json.ts";
import { type Entry, makeEntry, tokensIn } from "../../core/session/message.ts";
import { withoutBlocks, withoutPastedSummary } from "../../core/session/wrapper.ts";
import { imageTokens, textOf } from "../content.ts";

/** Pi expands a skill command and `@file` arguments into the prompt. */
const INJECTED_BLOCKS = ["skill", "file", "system-reminder"];

/** The message that a record sends to the model, if any. System messages are the prefix, and are left out. */
export function entryOf(record: Json, id: string, line: number): Entry | undefined {
  const time = instant(record.timestamp);
  const message = record.type === "message" ? object(record.message) : record;
  const content = textOf(message.content);
  const images = imageTokens(message.content);
  switch (record.type === "message" ? message.role : record.type) {
    case "user": {
      const typed = withoutPastedSummary(withoutBlocks(content, INJECTED_BLOCKS).trim());
      return makeEntry({ id, line, time, role: "user", content, typed }, images);
    }
    case "assistant":
      return replyOf(message, { id, line, time, role: "assistant", content });
    case "toolResult": {
      const [toolCallId, isError] = [text(message.toolCallId), message.isError === true];
      return makeEntry({ id, line, time, role: "tool", content, toolCallId, isError }, images);
    }
    case "bashExecution": {
      if (message.excludeFromContext) return undefined;
      const ran = `$ ${text(message.command)}\n${text(message.output)}`;
      return makeEntry({ id, line, time, role: "user", content: ran });
    }
    case "custom":
    case "hookMessage":
    case "custom_message":
      return content ? makeEntry({ id, line, time, role: "user", content }, images) : undefined;
    case "branch_summary":
      return makeEntry({ id, line, time, role: "user", content: text(record.summary) });
    case "compaction":
      return makeEntry({ id, line, time, role: "user", content: text(record.summary), isSummary: true });
    default:
      return undefined;
  }
}

const ROLES = /^(system|user|assistant|toolResult|bashExecution|custom|hookMessage)$/;

/** Names a record that holds conversation in a form that we cannot read. */
export function strangeShape({ type, message, id, firstKeptEntryId }: Json): string | undefined {
  const { role } = object(message);
  if (!text(id)) return "an entry with no id";
  if (type === "compaction") return firstKeptEntryId ? undefined : 'a compaction with no "firstKeptEntryId"';
  if (type !== "message") return message ? `an entry of the type ${JSON.stringify(type)}` : undefined;
  return ROLES.test(text(role)) ? undefined : `a message with the role ${JSON.stringify(role)}`;
}

function replyOf(message: Json, fields: Omit<Entry, "tokens">): Entry {
  const blocks = objects(message.content);
  const usage = object(message.usage);
  fields.isError = message.stopReason === "aborted" || message.stopReason === "error";
  fields.toolCalls = blocks
    .filter((block) => block.type === "toolCall")
    .map((block) => ({ id: text(block.id), name: text(block.name), args: block.arguments }));
  const prompt = count(usage.input) + count(usage.cacheRead) + count(usage.cacheWrite);
  fields.promptTokens = (!fields.isError && prompt) || undefined;
  return makeEntry(
    fields,
    blocks.reduce((sum, block) => sum + tokensIn(text(block.thinking)), 0),
  );
}
