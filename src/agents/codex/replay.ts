// Rebuilds history and context from a rollout's steps, as Codex does on resume.
import { isPrompt } from "../../core/message.ts";
import { Timeline, type Transcript } from "../../core/transcript.ts";
import { extend, type Item, type Unit, unitOf } from "./items.ts";
import type { Step } from "./rollout.ts";

export interface Replay {
  transcript: Transcript;
  /** The current context. */
  units: Unit[];
  /** The context around each compaction, by its id. */
  around: Map<string, { before: Unit[]; after: Unit[] }>;
}

export function replay(steps: Step[], lacksStart: boolean): Replay {
  const timeline = new Timeline();
  const around: Replay["around"] = new Map();
  let units: Unit[] = [];
  for (const step of steps) {
    if ("entry" in step) {
      units.push(step);
      timeline.add(step.entry);
      continue;
    }
    const { id, line, time, summary, mark, items, isBare } = step;
    const undone = around.get(mark?.undoes ?? "");
    // A new encrypted summary reads like the last one, but is no copy of it.
    const originals = undone
      ? [...undone.before, ...addedSince(undone, units)]
      : units.filter(({ entry }) => mark || entry.content || !entry.isSummary);
    const kept = isBare ? units.filter(({ entry }) => entry.isPrefix || isPrompt(entry)) : [];
    const after = [...kept, ...regroup(items, originals)];
    around.set(mark?.id ?? id, { before: units, after });
    timeline.replace(
      { id, line, time, summary, mark },
      after.map(({ entry }) => entry),
    );
    units = [...after];
  }
  const first = steps.find((step) => !("entry" in step && step.entry.isPrefix));
  const startsFolded = !!first && (!("entry" in first) || !!first.entry.isSummary);
  return { transcript: timeline.finish(lacksStart || startsFolded), units, around };
}

/** What the context has gained since a compaction, with the instructions that the compaction wrote afresh. */
export function addedSince({ before, after }: { before: Unit[]; after: Unit[] }, units: Unit[]): Unit[] {
  const known = new Set([...before, ...after.filter(({ entry }) => !entry.isPrefix)].map(({ entry }) => entry.id));
  return units.filter(({ entry }) => !known.has(entry.id));
}

const keyOf = ({ type, part }: Item): string =>
  `${type} ${part.role} ${part.toolCallId ?? part.toolCalls?.[0]?.id ?? part.content}`;

/** Groups a checkpoint's copies as their originals were, under the same ids. Of equal items, the newest are kept. */
function regroup(copies: Item[], originals: Unit[]): Unit[] {
  const candidates = new Map<string, { unit: Unit; item: Item }[]>();
  for (const unit of originals) {
    for (const item of unit.items) {
      const key = keyOf(item);
      if (!candidates.get(key)?.push({ unit, item })) candidates.set(key, [{ unit, item }]);
    }
  }
  const matches = copies
    .toReversed()
    .map((copy) => candidates.get(keyOf(copy))?.pop())
    .reverse();

  const units: Unit[] = [];
  for (const [index, copy] of copies.entries()) {
    const match = matches[index];
    // Sharing the original's text keeps a large history from being held twice.
    if (match) copy.part = match.item.part;
    const previous = units.at(-1);
    const continuesReply = previous?.entry.role === "assistant" && copy.part.role === "assistant";
    if (continuesReply && match?.unit === matches[index - 1]?.unit) {
      extend(previous, copy);
      continue;
    }
    const unit = unitOf(copy);
    if (match) Object.assign(unit.entry, { id: match.unit.entry.id, line: match.unit.entry.line });
    units.push(unit);
  }
  return units;
}
