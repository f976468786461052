// Cline reads the side file only when it loads a session. Our plug-in follows it on every request, with this.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { count, type Json, object, objects, tryParse } from "../../core/json.ts";
import { sessionsFolder, sideFileOf, transcriptIn } from "./files.ts";

const SUMMARY_KIND = "compaction_summary";
const READ_ATTEMPTS = 5;

/** Cline rewrites its files in place, so one may be caught half written. */
async function readJson(file: string): Promise<Json> {
  for (let attempt = 1; ; attempt++) {
    const value = tryParse(await readFile(file, "utf8").catch(() => "{}"));
    if (value || attempt === READ_ATTEMPTS) return object(value);
    await new Promise((resolve) => setTimeout(resolve, 20 * attempt));
  }
}

/**
 * `held` is what Cline would send: the side file as it was when the session was loaded, then the transcript, then what
 * it has not saved yet. Only a reply is sure to have the same id there and in the stored transcript.
 */
export function applySideFile(side: Json, stored: Json[], held: Json[]): Json[] {
  const head = objects(side.messages);
  const from = count(side.source_message_count);
  if (from && `id:${stored[from - 1]?.id}` !== side.source_last_message_key && !side.source_prefix_hash) return held;
  const places = new Map(stored.map(({ id }, at) => [id, at]));
  const isStoredReply = ({ id, role }: Json) => role === "assistant" && places.has(id);
  const joint = held.findIndex((message) => isStoredReply(message) && (places.get(message.id) ?? 0) >= from);
  if (joint >= 0) return [...head, ...stored.slice(from, places.get(held[joint]?.id)), ...held.slice(joint)];
  const last = held.findLastIndex(isStoredReply);
  if (last >= 0) return [...head, ...held.slice(last + from - (places.get(held[last]?.id) ?? 0))];
  const unsaved = held.filter(({ id, metadata }) => !places.has(id) && object(metadata).kind !== SUMMARY_KIND);
  return [...head, ...stored.slice(from), ...unsaved];
}

/** Leaves the messages alone unless the side file is one of ours. */
export async function rewriteMessages(sessionId: string, held: Json[]): Promise<Json[]> {
  const file = transcriptIn(join(sessionsFolder(), sessionId));
  const side = await readJson(sideFileOf(file));
  if (!side.foldcheck) return held;
  const stored = objects((await readJson(file)).messages).filter(
    ({ metadata }) => object(metadata).displayOnly !== true,
  );
  // A subagent's messages are in no part of this transcript.
  const ids = new Set(stored.map(({ id }) => id));
  const isThisSession = held.some(({ id, metadata }) => ids.has(id) || object(metadata).kind === SUMMARY_KIND);
  return stored.length && isThisSession ? applySideFile(side, stored, held) : held;
}
