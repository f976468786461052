import { randomUUID } from "node:crypto";
import type { Json } from "../../core/json.ts";
import type { Entry } from "../../core/session/message.ts";
import type { Compaction, Mark } from "../../core/session/transcript.ts";
import type { Fold } from "../agent.ts";
import { ACKNOWLEDGEMENT } from "../parts.ts";
import type { Log } from "./log.ts";

/** One line, so that a torn write changes nothing. */
const setMessages = (messages: Json[], mark: Mark): Json => ({
  $set: { messages, lastUpdated: new Date().toISOString() },
  foldcheck: mark,
});

export function foldRecord({ messages }: Log, firstKept: Entry | undefined, { summary, mark }: Fold): Json {
  const from = messages.findIndex(({ id }) => id === firstKept?.id);
  const timestamp = new Date().toISOString();
  const say = (type: string, text: string) => ({ id: randomUUID(), timestamp, type, content: [{ text }] });
  // Roles alternate, so a tail that starts with a reply answers the summary itself.
  const acknowledgement = firstKept?.role === "assistant" ? [] : [say("gemini", ACKNOWLEDGEMENT)];
  const tail = from < 0 ? [] : messages.slice(from).map(({ record }) => record);
  return setMessages([say("user", summary), ...acknowledgement, ...tail], mark);
}

export function undoRecord(log: Log, { id }: Compaction, mark: Mark): Json {
  const messages = log.without(id).map(({ record }) => record);
  return setMessages(messages, mark);
}
