// Copilot CLI has no event that keeps a tail, so a fold and an undo both clear the context and write the new one.
// Clearing also empties its list of earlier prompts, which would otherwise repeat those that our summary quotes.
import { randomUUID } from "node:crypto";
import type { Json } from "../../core/json.ts";
import type { Compaction, Mark } from "../../core/session/transcript.ts";
import type { Fold } from "../agent.ts";
import { CLEARED, COMPACTED, type CopilotEvent } from "./events.ts";
import type { EventReplay } from "./replay.ts";

type Written = Pick<CopilotEvent, "id" | "type" | "data">;

/** Gives each event an id of its own, and the one before it as its parent. */
export function chained(events: Json[], parentId: string | null, timestamp = new Date().toISOString()): Json[] {
  const ids = events.map(() => randomUUID());
  return events.map((event, index) => ({ ...event, id: ids[index], timestamp, parentId: ids[index - 1] ?? parentId }));
}

function rewrite({ timeline }: EventReplay, lastId: string | null, context: Written[], mark: Mark): Json[] {
  const foldcheck = { ...mark, followedBy: context.length };
  const opening = { type: CLEARED, data: { messagesCleared: timeline.context.length }, foldcheck };
  return chained([opening, ...context.map(({ id, type, data }) => ({ type, data, foldcheckCopyOf: id }))], lastId);
}

export function foldRecords(replay: EventReplay, lastId: string | null, fold: Fold): Json[] {
  const firstKept = replay.timeline.context[fold.cut];
  const events = replay.steps.map(({ event }) => event);
  const cut = firstKept ? replay.steps.findIndex(({ sent }) => sent === firstKept) : events.length;
  const data = {
    success: true,
    summaryContent: fold.summary,
    // Copilot CLI refuses a whole session over one event that breaks its schema.
    preCompactionTokens: Math.round(fold.tokensBefore),
    postCompactionTokens: Math.round(fold.mark.tokens ?? 0),
  };
  const summary = { id: randomUUID(), type: COMPACTED, data };
  return rewrite(replay, lastId, [summary, ...events.slice(cut)], fold.mark);
}

/** The cost and the checkpoint of an earlier compaction must not be counted again. */
const bare = (event: Written): Written =>
  event.type === COMPACTED ? { ...event, data: { success: true, summaryContent: event.data.summaryContent } } : event;

export function undoRecords(replay: EventReplay, lastId: string | null, { id }: Compaction, mark: Mark): Json[] {
  const { before, after } = replay.around.get(id) ?? { before: [], after: [] };
  const known = new Set([...before, ...after].map(({ event }) => event.id));
  const restored = [...before, ...replay.steps.filter(({ event }) => !known.has(event.id))];
  const events = restored.map(({ event }) => bare(event));
  return rewrite(replay, lastId, events, mark);
}
