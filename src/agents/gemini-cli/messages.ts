// Turns Gemini CLI's list of messages into entries, as it does when it resumes.

import { count, instant, type Json, object, objects, text } from "../../core/json.ts";
import type { Entry } from "../../core/session/message.ts";
import { isOnlySummary } from "../../core/session/wrapper.ts";
import { makeUnknownEntry } from "../content.ts";
import {
  ACKNOWLEDGEMENT,
  asSummary,
  joinParts,
  OWN_ACKNOWLEDGEMENT,
  promptEntry,
  readCall,
  readCalls,
  readParts,
  replyEntry,
  resultEntries,
} from "../parts.ts";
import { noteAnswers } from "../questions.ts";

export interface GeminiMessage {
  record: Json;
  /** Of its entry: the original's, if this message is a copy. */
  id: string;
  line: number;
}

const MESSAGE_TYPES = ["user", "gemini", "info", "warning", "error"];
/** Commands, and the preamble that each resume writes afresh. */
const NOT_SENT = /^\s*(\/|\?|<session_context>|<hook_context>)/;

export const textOfMessage = ({ record }: GeminiMessage): string => joinParts(readParts(record.content));

export const isOwnAcknowledgement = (message: GeminiMessage | undefined): boolean =>
  message?.record.type === "gemini" && !message.record.tokens && textOfMessage(message) === OWN_ACKNOWLEDGEMENT;

function readStoredCalls(record: Json) {
  const inContent = readCalls(readParts(record.content));
  return inContent.length ? inContent : objects(record.toolCalls).map(readCall);
}

/** Equal for a message and its copy, although a copy holds its calls in another field. */
export function identifyMessage(message: GeminiMessage): string {
  const { record } = message;
  const results = objects(readParts(record.content).map((part) => part.functionResponse));
  const ids = [...readStoredCalls(record), ...results.map(readCall)].map(({ id }) => id);
  return `${record.type} ${ids.join() || textOfMessage(message)}`;
}

/** `ours` holds the ids of summaries that our folds wrote. */
export function entriesOf(messages: GeminiMessage[], ours: Set<string>): Entry[] {
  const entries: Entry[] = [];
  let step: { reply: Entry; message: GeminiMessage; answered: Set<number> } | undefined;

  // A result's id comes from its call, so it is the same in both places where results are stored.
  function addResult(result: Entry): void {
    const calls = step?.reply.toolCalls ?? [];
    const index = calls.findIndex(({ id }, at) => id === result.toolCallId && !step?.answered.has(at));
    if (step && index >= 0) {
      step.answered.add(index);
      result.id = `${step.reply.id}:result:${index}`;
      noteAnswers(result, calls[index]);
    } else if (calls.some(({ id }) => id === result.toolCallId)) {
      return;
    }
    entries.push(result);
  }

  /** Older versions store results only inside the reply. */
  function endStep(): void {
    if (!step) return;
    const { reply, message, answered } = step;
    objects(message.record.toolCalls).forEach((call, index) => {
      if (answered.has(index) || !call.result) return;
      const parts = readParts(call.result);
      const plain = { functionResponse: { ...call, response: { output: joinParts(parts) } } };
      const place = { id: `${reply.id}:stored:${index}`, line: reply.line, time: reply.time };
      const results = resultEntries(place, parts.some((part) => part.functionResponse) ? parts : [plain]);
      const own = results.find(({ toolCallId }) => toolCallId === call.id) ?? results[0];
      if (own) addResult(Object.assign(own, { toolCallId: readCall(call).id }));
    });
  }

  messages.forEach((message, index) => {
    const { record, id, line } = message;
    const place = { id, line, time: instant(record.timestamp) };
    const parts = readParts(record.content);
    if (record.type === "gemini") {
      endStep();
      const reply = replyEntry(place, parts, readStoredCalls(record));
      reply.promptTokens = count(object(record.tokens).input) || undefined;
      const { cached, output } = object(record.tokens);
      if (cached !== undefined)
        reply.usage = { model: text(record.model) || undefined, cacheRead: count(cached), output: count(output) };
      const isStock = !record.tokens && [ACKNOWLEDGEMENT, OWN_ACKNOWLEDGEMENT].includes(reply.content);
      entries.push(isStock && entries.at(-1)?.isSummary ? asSummary(reply) : reply);
      step = { reply, message, answered: new Set() };
    } else if (record.type === "user" && parts.some((part) => part.functionResponse)) {
      resultEntries(place, parts).forEach(addResult);
    } else if (record.type === "user" && parts.length && !NOT_SENT.test(text(parts[0]?.text))) {
      endStep();
      const entry = promptEntry(place, parts);
      const isSummary = ours.has(id) || isOnlySummary(entry.content) || isOwnAcknowledgement(messages[index + 1]);
      entries.push(isSummary ? asSummary(entry) : entry);
    } else if (!MESSAGE_TYPES.includes(text(record.type))) {
      endStep();
      entries.push(makeUnknownEntry(place, record.type, record));
    }
  });
  endStep();
  return entries;
}
