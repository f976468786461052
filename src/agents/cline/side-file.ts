// The side file says what replaces the transcript's first messages. Each compaction overwrites it, so one of ours
// carries the earlier ones under its key `foldcheck`, and a copy of them all is kept for when Cline overwrites that.
import * as v from "valibot";
import { count, instant, isObject, type Json, object, objects, text } from "../../core/json.ts";
import { isUnwritable, Store } from "../../files/store.ts";

export const SIDE_VERSION = 1;

export const sideFiles = new Store(
  "sidefiles",
  v.object({ file: v.string(), states: v.array(v.custom<Json>(isObject)) }),
);

/** Cline's own have no id. */
export const idOf = (state: Json): string =>
  `compaction-${text(state.updated_at)}-${count(state.source_message_count)}`;

/** Every content that the side file is known to have had, oldest first, up to `current`. */
export async function statesUpTo(current: Json | undefined, file: string): Promise<Json[]> {
  if (!current) return [];
  const { earlier, ...mark } = object(current.foldcheck);
  if (earlier) return [...objects(earlier), { ...current, foldcheck: mark }];
  const stored = (await sideFiles.get(file))?.states ?? [];
  // The side file may have been remembered already, or be an older one that the person has put back.
  const known = stored.findLastIndex((state) => idOf(state) === idOf(current));
  return known < 0 ? [...stored, current] : stored.slice(0, known + 1);
}

/** With no room for the copy, only what Cline overwrites later is missed, and the transcript is still whole. */
export const rememberStates = (file: string, states: Json[]): Promise<void> =>
  sideFiles.put(file, { file, states }).catch((error) => {
    if (!isUnwritable(error)) throw error;
  });

export function keyOf({ id, role, ts, content }: Json): string {
  if (text(id).trim()) return `id:${text(id).trim()}`;
  return typeof ts === "number" ? `ts:${role}:${ts}` : `content:${role}:${JSON.stringify(content)}`;
}

/**
 * Cline ignores a side file that no longer fits the transcript. Its own are tied to it by a hash, whose recipe changes
 * between releases. Such a one is taken to fit unless its last message is gone, or was written after it.
 */
export function fits(state: Json, messages: Json[]): boolean {
  const last = messages[count(state.source_message_count) - 1];
  if (!last || !Array.isArray(state.messages)) return false;
  if (keyOf(last) === state.source_last_message_key) return true;
  return !!state.source_prefix_hash && count(last.ts) <= (instant(state.updated_at) ?? 0);
}
