import { type Json, object } from "../../core/json.ts";
import type { Compaction, Mark, Transcript } from "../../core/session/transcript.ts";
import type { Fold } from "../agent.ts";
import type { ItemGroup } from "./items.ts";
import { addedSince, type CodexReplay } from "./replay.ts";
import type { Rollout } from "./rollout.ts";

/** Without its kind, Codex's approval reviewer would take the summary, tool output included, for the user's words. */
export const markedSummary = (summary: string): Json => ({
  type: "message",
  role: "user",
  content: [{ type: "input_text", text: summary }],
  internal_chat_message_metadata_passthrough: { content_item_kinds: ["compaction.summary"] },
});

const isContext = ({ entry }: ItemGroup): boolean => !!entry.isPrefix;
const listPayloads = (units: ItemGroup[]): Json[] => units.flatMap(({ items }) => items.map(({ payload }) => payload));

export function foldRecords({ units, transcript }: CodexReplay, rollout: Rollout, fold: Fold): Json[] {
  // Without the original lines, an encrypted summary is all that is left of them.
  const isIrreplaceable = ({ entry }: ItemGroup) => transcript.partial && entry.isSummary && !entry.content;
  const kept = units.slice(0, fold.cut).filter((unit) => isContext(unit) || isIrreplaceable(unit));
  const [context, tail] = [listPayloads(kept), listPayloads(units.slice(fold.cut))];
  return buildCheckpoint(
    rollout,
    transcript,
    fold.summary,
    [...context, markedSummary(fold.summary), ...tail],
    fold.mark,
  );
}

export function undoRecords(
  replay: CodexReplay,
  rollout: Rollout,
  { id }: Compaction,
  mark: Mark,
  declared?: number,
): Json[] {
  const { units, around, transcript } = replay;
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
  return buildCheckpoint(rollout, transcript, "", listPayloads(restored), mark, declared);
}

/** A checkpoint alone would reset the settings and repeat the instructions, so the saved state follows it. */
function buildCheckpoint(
  rollout: Rollout,
  transcript: Transcript,
  message: string,
  history: Json[],
  mark: Mark,
  declared = mark.tokens ?? 0,
): Json[] {
  const { worldState, turnContext, settings, tokenCount, ordinal, retained } = rollout;
  const unused = { input_tokens: 0, cached_input_tokens: 0, output_tokens: 0, reasoning_output_tokens: 0 };
  const info = { ...object(tokenCount?.info), last_token_usage: { ...unused, total_tokens: declared } };
  const state = [
    ...retained.answers.map((payload) => ({ type: "retained_context", payload })),
    ...worldState.map((payload) => ({ type: "world_state", payload })),
    { type: "turn_context", payload: turnContext },
    { type: "event_msg", payload: settings },
    { type: "event_msg", payload: tokenCount && { ...tokenCount, info } },
  ].filter(({ payload }) => payload);
  const payload = {
    message,
    replacement_history: history,
    ...retained.checkpointFields(history, transcript),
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
