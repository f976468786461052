import { count, instant, type Json, object, objects, text } from "../../core/json.ts";
import { type Entry, makeEntry } from "../../core/session/message.ts";
import { withoutBlocks, withoutPastedSummary } from "../../core/session/wrapper.ts";
import { makeEntryWith, makeUnknownEntry, readExtras, textOf } from "../content.ts";
import { endedResult, stoppedResult } from "../tools/reader.ts";

/** Pi expands a skill command and `@file` arguments into the prompt. */
const INJECTED_BLOCKS = ["skill", "file", "system-reminder"];
const SKILL = /^<skill name="([^"]*)"[^>]*>(.*?)<\/skill>/s;
/** Settings, labels and the state of extensions. */
const UNSENT = /^(?:system|label|usage|session_info|context_edit|\w+_change)$/;

/** The message that a record sends to the model, if any. System messages are the prefix, and are left out. */
export function readEntry(record: Json, id: string, line: number): Entry | undefined {
  const place = { id, line, time: instant(record.timestamp) };
  const isMessage = record.type === "message";
  const message = isMessage ? object(record.message) : record;
  const [content, extras] = [textOf(message.content), readExtras(message.content)];
  const type = text(isMessage ? message.role : record.type);
  switch (type) {
    case "user": {
      const typed = withoutPastedSummary(withoutBlocks(content, INJECTED_BLOCKS).trim());
      const [, name, body] = SKILL.exec(content) ?? [];
      const skill = body ? ({ kind: "instructions", name, body: body.trim() } as const) : {};
      const entry = makeEntryWith({ ...place, role: "user", content, typed, ...skill }, extras);
      const files = [...content.matchAll(/^<file name="([^"]+)">/gm)].map(
        ([, location]) => ({ kind: "document", location }) as const,
      );
      return files.length ? { ...entry, attachments: [...(entry.attachments ?? []), ...files] } : entry;
    }
    case "assistant":
      return readReply(message, { ...place, role: "assistant", content });
    case "toolResult": {
      const [toolCallId, isError] = [text(message.toolCallId), message.isError === true];
      return makeEntryWith({ ...place, role: "tool", content, toolCallId, isError }, extras);
    }
    case "bashExecution": {
      if (message.excludeFromContext) return undefined;
      const [command, output] = [text(message.command), text(message.output)];
      const exitCode = typeof message.exitCode === "number" ? message.exitCode : undefined;
      const ended = message.cancelled ? stoppedResult(output) : endedResult(output, false, exitCode);
      return makeEntry({
        ...place,
        role: "user",
        content: `$ ${command}\n${output}`,
        endings: [{ ...ended, command }],
      });
    }
    case "branch_summary":
      return makeEntry({
        ...place,
        role: "user",
        content: text(record.summary),
        kind: "report",
        name: "summary of another branch",
      });
    case "compaction":
      return makeEntry({ ...place, role: "user", content: text(record.summary), isSummary: true });
  }
  if (/^(?:custom|hookMessage|custom_message)$/.test(type)) {
    const entry = makeEntryWith(
      { ...place, role: "user", content, kind: "client", name: text(message.customType) },
      extras,
    );
    return entry.tokens ? entry : undefined;
  }
  const mayBeSent = isMessage || ["message", "content", "summary", "text"].some((field) => record[field]);
  return mayBeSent && !UNSENT.test(type) ? makeUnknownEntry(place, type, record) : undefined;
}

/** Names a record without which the conversation cannot be replayed. */
export function strangeShape({ type, firstKeptEntryId, firstKeptEntryIndex }: Json): string | undefined {
  const lacksTail = type === "compaction" && !firstKeptEntryId && firstKeptEntryIndex === undefined;
  return lacksTail ? 'a compaction with no "firstKeptEntryId"' : undefined;
}

function readReply(message: Json, fields: Omit<Entry, "tokens">): Entry {
  const blocks = objects(message.content);
  const usage = object(message.usage);
  fields.isError = message.stopReason === "aborted" || message.stopReason === "error";
  fields.toolCalls = blocks
    .filter((block) => block.type === "toolCall")
    .map((block) => ({ id: text(block.id), name: text(block.name), args: block.arguments }));
  const prompt = count(usage.input) + count(usage.cacheRead) + count(usage.cacheWrite);
  fields.promptTokens = (!fields.isError && prompt) || undefined;
  if (fields.promptTokens && "cacheRead" in usage) {
    const [cacheRead, cacheWrite, output] = [count(usage.cacheRead), count(usage.cacheWrite), count(usage.output)];
    const cacheMinutes = count(usage.cacheWrite1h) ? 60 : undefined;
    fields.usage = { model: text(message.model) || undefined, cacheRead, cacheWrite, output, cacheMinutes };
  }
  const error = message.stopReason === "error" && !fields.content && text(message.errorMessage);
  return makeEntryWith(error ? { ...fields, kind: "provider-error", body: error } : fields, readExtras(blocks));
}
