import { randomUUID } from "node:crypto";
import { type Json, objects } from "../../core/json.ts";
import type { Compaction, Mark } from "../../core/session/transcript.ts";
import type { Fold } from "../agent.ts";
import { ACKNOWLEDGEMENT } from "../parts.ts";
import { type QwenReplay, restored } from "./replay.ts";

/** Fields of the session's newest record that ours repeat. */
export interface QwenRecordFields {
  parentUuid: string | null;
  sessionId: string;
  cwd?: string;
  version?: string;
}

const COMPRESSED = 1;

/** Without `newTokenCount` the old count would stand, and Qwen Code would compact again at once. */
const compression = (
  stamp: QwenRecordFields,
  compressedHistory: Json[],
  originalTokenCount: number,
  mark: Mark,
  newTokenCount = mark.tokens ?? 0,
): Json => ({
  uuid: randomUUID(),
  ...stamp,
  timestamp: new Date().toISOString(),
  type: "system",
  provenance: "system",
  subtype: "chat_compression",
  systemPayload: {
    info: { originalTokenCount, newTokenCount, compressionStatus: COMPRESSED },
    compressedHistory,
  },
  foldcheck: mark,
});

/** A provider refuses thinking that was signed over another history. Unsigned thinking stays, as some require it. */
function dropSignedThinking(message: Json): Json[] {
  const parts = objects(message.parts).filter((part) => !(part.thought && part.thoughtSignature));
  return parts.length ? [{ ...message, parts }] : [];
}

export function foldRecord({ units, transcript }: QwenReplay, stamp: QwenRecordFields, fold: Fold): Json {
  const firstKept = transcript.context[fold.cut];
  const from = units.findIndex(({ entries }) => entries[0] === firstKept);
  const say = (role: string, text: string) => ({ role, parts: [{ text }] });
  // Roles alternate, so a tail that starts with a reply answers the summary itself.
  const acknowledgement = firstKept?.role === "assistant" ? [] : [say("model", ACKNOWLEDGEMENT)];
  const tail = from < 0 ? [] : units.slice(from).flatMap(({ message }) => dropSignedThinking(message));
  return compression(stamp, [say("user", fold.summary), ...acknowledgement, ...tail], fold.tokensBefore, fold.mark);
}

export function undoRecord(
  { units, around }: QwenReplay,
  stamp: QwenRecordFields,
  { id }: Compaction,
  mark: Mark,
  declared?: number,
): Json {
  const { before = [], after = [] } = around.get(id) ?? {};
  const history = restored({ before, after }, units).flatMap(({ message }, index) =>
    index < before.length ? [message] : dropSignedThinking(message),
  );
  return compression(stamp, history, mark.tokens ?? 0, mark, declared);
}
