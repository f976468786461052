import { open } from "node:fs/promises";
import { InputError } from "../../core/errors.ts";
import { isObject, type Json, object, objects, text, tryParse } from "../../core/json.ts";
import type { Compaction, Mark } from "../../core/transcript.ts";
import type { Fold } from "../agent.ts";
import type { Place, Unit } from "./items.ts";
import { addedSince, type Replay } from "./replay.ts";
import { type Rollout, summaryMessage } from "./rollout.ts";

const isContext = ({ entry }: Unit): boolean => !!entry.isPrefix;

export async function foldRecords({ units, transcript }: Replay, rollout: Rollout, fold: Fold): Promise<Json[]> {
  // Without the original lines, an encrypted summary is all that is left of them.
  const isIrreplaceable = ({ entry }: Unit) => transcript.partial && entry.isSummary && !entry.content;
  const kept = units.slice(0, fold.cut).filter((unit) => isContext(unit) || isIrreplaceable(unit));
  const [context, tail] = [await payloadsOf(kept), await payloadsOf(units.slice(fold.cut))];
  return group(rollout, fold.summary, [...context, summaryMessage(fold.summary), ...tail], fold.mark);
}

export async function undoRecords(replay: Replay, rollout: Rollout, { id }: Compaction, mark: Mark): Promise<Json[]> {
  const { units, around } = replay;
  const { before, after } = around.get(id) ?? { before: [], after: [] };
  const added = addedSince({ before, after }, units);
  const current = new Set(units.filter(isContext).map(({ entry }) => entry.id));
  let restored = [...before, ...added];
  if (current.size && before.some((unit) => isContext(unit) && !current.has(unit.entry.id))) {
    // Codex has written its instructions afresh, and its saved state describes those. They replace the old ones.
    const firstLater = added.find((unit) => !isContext(unit));
    const fresh = new Set(units.slice(0, firstLater && units.indexOf(firstLater)).filter(isContext));
    restored = [...fresh, ...before.filter((unit) => !isContext(unit)), ...added.filter((unit) => !fresh.has(unit))];
  }
  return group(rollout, "", await payloadsOf(restored), mark);
}

/** A checkpoint alone would reset the settings and repeat the instructions, so the saved state follows it. */
function group(rollout: Rollout, message: string, history: Json[], mark: Mark): Json[] {
  const { worldState, turnContext, settings, tokenCount, ordinal } = rollout;
  const unused = { input_tokens: 0, cached_input_tokens: 0, output_tokens: 0, reasoning_output_tokens: 0 };
  const info = { ...object(tokenCount?.info), last_token_usage: { ...unused, total_tokens: mark.tokens ?? 0 } };
  const state = [
    ...worldState.map((payload) => ({ type: "world_state", payload })),
    { type: "turn_context", payload: turnContext },
    { type: "event_msg", payload: settings },
    { type: "event_msg", payload: tokenCount && { ...tokenCount, info } },
  ].filter(({ payload }) => payload);
  const payload = {
    message,
    replacement_history: history,
    window_number: rollout.windowNumber + 1,
    foldcheck: { ...mark, followedBy: state.length },
  };
  const timestamp = new Date().toISOString();
  return [{ type: "compacted", payload }, ...state].map((record, index) => ({
    timestamp,
    ...(ordinal < 0 ? {} : { ordinal: ordinal + 1 + index }),
    ...record,
  }));
}

/** Reads the items again from where they are stored, so that they are written back unchanged. */
async function payloadsOf(units: Unit[]): Promise<Json[]> {
  const payloads: Json[] = [];
  let held: { place: Place; payload: Json; listed: Json[] } | undefined;
  for (const { place, index } of units.flatMap(({ items }) => items)) {
    if (held?.place !== place) {
      const payload = await payloadAt(place);
      held = { place, payload, listed: objects(payload.replacement_history) };
    }
    const { payload, listed } = held;
    payloads.push(index === undefined ? payload : (listed[index] ?? summaryMessage(text(payload.message))));
  }
  return payloads;
}

async function payloadAt({ file, offset, end }: Place): Promise<Json> {
  const handle = await open(file);
  const { buffer } = await handle
    .read(Buffer.alloc(end - offset), 0, end - offset, offset)
    .finally(() => handle.close());
  const lines = buffer.toString().trim();
  const record = tryParse(lines.slice(lines.lastIndexOf("\n") + 1).trim());
  if (!isObject(record)) throw new InputError(`${file} changed while Foldcheck was reading it.`);
  return object(record.payload);
}
