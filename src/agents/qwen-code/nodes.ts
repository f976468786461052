// Reduces Qwen Code's records to a chain of nodes.

import { count, instant, isObject, type Json, object, objects, text } from "../../core/json.ts";
import type { Entry, EntryPlace } from "../../core/session/message.ts";
import { type Mark, readMark } from "../../core/session/transcript.ts";
import { readNotifications } from "../notifications.ts";
import { promptEntry, readParts, replyEntry, resultEntries } from "../parts.ts";

/** A message as it is stored, which a fold writes again, with its entries. */
export interface QwenMessage {
  message: Json;
  entries: Entry[];
}

export interface QwenNode extends EntryPlace {
  parent: string;
  unit?: QwenMessage;
  compression?: { messages: Json[]; mark?: Mark };
  /** A command that was answered locally, and so never sent. */
  retracts?: string;
}

const MESSAGE_TYPE = /^(?:user|assistant|tool_result)$/;

export function readMessage(message: Json, place: EntryPlace): QwenMessage {
  const parts = readParts(message.parts);
  if (message.role === "model") return { message, entries: [replyEntry(place, parts)] };
  const results = resultEntries(place, parts);
  return { message, entries: results.length ? results : [promptEntry(place, parts)] };
}

/** `earlier` is the node of a record with the same uuid, which this one continues. */
export function toNode(record: Json, line: number, earlier: QwenNode | undefined): QwenNode {
  const place = { id: text(record.uuid), line: earlier?.line ?? line, time: instant(record.timestamp) };
  const node: QwenNode = earlier ?? { ...place, parent: text(record.parentUuid) };
  const { type, subtype, message } = record;
  const payload = object(record.systemPayload);
  if (subtype === "chat_compression" && Array.isArray(payload.compressedHistory)) {
    node.compression = { messages: objects(payload.compressedHistory), mark: readMark(record.foldcheck) };
  } else if (subtype === "slash_command" && payload.phase === "result" && payload.sentToModel !== true) {
    const shown = objects(payload.outputHistoryItems);
    if (shown.length && shown.every((item) => item.type === "assistant")) node.retracts = text(payload.rawCommand);
  } else if (type !== "system" && subtype !== "realtime_message" && isObject(message)) {
    const start = node.unit;
    const whole = start
      ? { ...message, parts: [...readParts(start.message.parts), ...readParts(message.parts)] }
      : message;
    node.unit = readMessage(whole, place);
    const [entry] = node.unit.entries;
    if (entry?.role === "assistant") {
      entry.promptTokens = count(object(record.usageMetadata).promptTokenCount) || start?.entries[0]?.promptTokens;
      const { cachedContentTokenCount: cached, candidatesTokenCount } = object(record.usageMetadata);
      entry.usage =
        cached === undefined
          ? start?.entries[0]?.usage
          : { cacheRead: count(cached), output: count(candidatesTokenCount) };
    } else if (entry && !MESSAGE_TYPE.test(text(type))) {
      Object.assign(entry, { typed: undefined, kind: "unknown", name: text(type) });
    } else if (entry && subtype === "mid_turn_user_message") {
      entry.typed = text(payload.displayText) || entry.typed;
    } else if (entry && (subtype || (record.provenance ?? "real_user") !== "real_user")) {
      Object.assign(entry, { typed: undefined }, entry.role === "user" && readNotifications(entry.content));
    }
  }
  return node;
}

/** Names a record without which the conversation cannot be replayed. */
export function strangeShape({ type, subtype, message, systemPayload }: Json): string | undefined {
  if (subtype === "chat_compression" && !Array.isArray(object(systemPayload).compressedHistory)) {
    return 'a "chat_compression" record with no "compressedHistory"';
  }
  const isReadable = !MESSAGE_TYPE.test(text(type)) || Array.isArray(object(message).parts);
  return isReadable ? undefined : `a ${JSON.stringify(type)} record with no parts`;
}
