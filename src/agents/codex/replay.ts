// Rebuilds history and context from a rollout's steps, as Codex does on resume.
import type { Json } from "../../core/json.ts";
import { type Entry, isPrompt } from "../../core/session/message.ts";
import { Timeline, type Transcript } from "../../core/session/transcript.ts";
import { originalsOf } from "../copies.ts";
import { extend, type ItemGroup, type RolloutItem, readItem, startGroup } from "./items.ts";
import type { Checkpoint, RolloutEvent } from "./rollout.ts";

export interface CodexReplay {
  transcript: Transcript;
  /** The current context. */
  units: ItemGroup[];
  /** The context around each compaction, by its id. */
  around: Map<string, { before: ItemGroup[]; after: ItemGroup[] }>;
}

export function replay(steps: RolloutEvent[], lacksStart: boolean): CodexReplay {
  const timeline = new Timeline();
  const around: CodexReplay["around"] = new Map();
  let units: ItemGroup[] = [];
  for (const step of steps) {
    if ("entry" in step) {
      units.push(step);
      timeline.add(step.entry);
      continue;
    }
    const { id, line, time, summary, mark, isBare } = step;
    const undone = around.get(mark?.undoes ?? "");
    // A new encrypted summary reads like the last one, but is no copy of it.
    const originals = undone
      ? [...undone.before, ...addedSince(undone, units)]
      : units.filter(({ entry }) => mark || entry.content || !entry.isSummary);
    const kept = isBare ? units.filter(({ entry }) => entry.isPrefix || isPrompt(entry)) : [];
    const after = [...kept, ...regroup(step, originals)];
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
export function addedSince(
  { before, after }: { before: ItemGroup[]; after: ItemGroup[] },
  units: ItemGroup[],
): ItemGroup[] {
  const known = new Set([...before, ...after.filter(({ entry }) => !entry.isPrefix)].map(({ entry }) => entry.id));
  return units.filter(({ entry }) => !known.has(entry.id));
}

/** What the checkpoint's item at this index says, as a message of its own. */
function readCopy({ id, line, time, message }: Checkpoint, payload: Json, index: number): Entry {
  const part = readItem(payload, { id: `${id}:${index}`, line, time });
  const isSummary = message && part.role === "user" && part.content === message;
  return isSummary
    ? Object.assign(part, { isSummary: true, isPrefix: undefined, typed: undefined, kind: undefined })
    : part;
}

const identifyItem = ({ payload, part }: RolloutItem): string =>
  `${payload.type} ${part.role} ${part.toolCallId ?? part.toolCalls?.[0]?.id ?? part.content}`;

/** Groups a checkpoint's copies as their originals were, under the same ids. */
function regroup(checkpoint: Checkpoint, originals: ItemGroup[]): ItemGroup[] {
  const owners = new Map<RolloutItem, ItemGroup>();
  for (const unit of originals) for (const item of unit.items) owners.set(item, unit);
  const copies = checkpoint.history.map((payload, index) => ({ payload, part: readCopy(checkpoint, payload, index) }));
  const pairs = originalsOf(copies, [...owners.keys()], identifyItem);
  const units: ItemGroup[] = [];
  let previousOwner: ItemGroup | undefined;
  for (const copy of copies) {
    if (copy.payload.type === "ghost_snapshot") continue;
    const original = pairs.get(copy);
    const owner = original && owners.get(original);
    copy.part = original?.part ?? copy.part;
    const previous = units.at(-1);
    if (previous?.entry.role === "assistant" && copy.part.role === "assistant" && owner === previousOwner) {
      extend(previous, copy);
    } else {
      const unit = startGroup(copy);
      if (owner) Object.assign(unit.entry, { id: owner.entry.id, line: owner.entry.line });
      units.push(unit);
    }
    previousOwner = owner;
  }
  return units;
}
