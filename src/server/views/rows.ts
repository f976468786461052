// Lays a comparison's messages out as rows, so that the inspector fetches only those in view.
import { plural } from "../../core/format.ts";
import { type Entry, type ToolCall, tokensIn } from "../../core/session/message.ts";
import { callText } from "../../core/text/call-text.ts";
import { CUT, type Page, type Place, type Row, type RowQuery, type Speaker } from "../../protocol/view.ts";
import { labelOf, speakerOf } from "./labels.ts";

const CLIPPED = 700;
const OPENED = 200_000;

export interface Sides {
  /** Originals that an earlier compaction folded. Facts still come from them. */
  earlier: Entry[];
  before: Entry[];
  kept: Entry[];
  /** The cut that starts the tail at an entry, for those where it may. */
  cuts: Map<string, number>;
  scale: number;
}

/** A message's text, or one of its calls. */
interface Part {
  entry: Entry;
  call?: ToolCall;
  key: string;
  change: Row["change"];
}

type Slot = Part | Row;

const speakerOfPart = ({ entry, call }: Part): Speaker => (call ? "tool" : speakerOf(entry));
const isTraffic = (part: Part): boolean => speakerOfPart(part) === "tool" || labelOf(part.entry) === "injected";
const textOf = ({ entry, call }: Part): string => (call ? callText(call) : entry.typed || entry.content);

function partsOf(entries: Entry[], change: (entry: Entry) => Row["change"]): Part[] {
  return entries.flatMap((entry) => {
    const calls = (entry.toolCalls ?? []).map((call, n) => ({
      entry,
      call,
      key: `${entry.id}/${n}`,
      change: change(entry),
    }));
    return entry.content || !calls.length ? [{ entry, key: entry.id, change: change(entry) }, ...calls] : calls;
  });
}

function tokensOf({ entry, call }: Part): number {
  if (call) return tokensIn(callText(call));
  return entry.toolCalls?.length ? tokensIn(entry.content) : entry.tokens;
}

export class Rows {
  private readonly sides: Sides;
  private readonly cache = new Map<string, { query: string; slots: Slot[] }>();

  constructor(sides: Sides) {
    this.sides = sides;
  }

  page(query: RowQuery, from: number, to: number): Page {
    const slots = this.slots(query);
    return { total: slots.length, rows: slots.slice(from, to).map((slot) => this.row(slot, query)) };
  }

  locate(query: RowQuery, entryId: string): Place | null {
    const expand: string[] = [];
    const index = this.layOut(query, { entryId, expand }).findIndex(
      (slot) => ("entry" in slot ? slot.entry.id : slot.key) === entryId,
    );
    return index < 0 ? null : { index, expand };
  }

  private slots(query: RowQuery): Slot[] {
    const cached = this.cache.get(query.side);
    const key = JSON.stringify(query);
    const slots = cached?.query === key ? cached.slots : this.layOut(query);
    this.cache.set(query.side, { query: key, slots });
    return slots;
  }

  /** With `reveal`, the groups that hold that entry are opened, and their keys collected. */
  private layOut({ side, search, hidden, expanded }: RowQuery, reveal?: { entryId: string; expand: string[] }): Slot[] {
    const { earlier, before, kept, scale } = this.sides;
    const needle = search.trim().toLowerCase();
    const isShown = (part: Part) =>
      !hidden.includes(speakerOfPart(part)) && (!needle || textOf(part).toLowerCase().includes(needle));

    const group = (key: string, label: string, parts: Part[], inside: () => Slot[]): Slot[] => {
      const holdsTarget = parts.some(({ entry }) => entry.id === reveal?.entryId);
      if (holdsTarget) reveal?.expand.push(key);
      const isOpen = holdsTarget || expanded.includes(key);
      const tokens = Math.round(scale * parts.reduce((sum, part) => sum + tokensOf(part), 0));
      const header: Row = { kind: "group", key, label, tokens, isOpen, change: parts[0]?.change ?? "folded" };
      return isOpen ? [header, ...inside()] : [header];
    };
    // A search shows its matches themselves, never a group that hides them.
    const grouped = (parts: Part[]): Slot[] =>
      needle
        ? parts
        : runsOf(parts).flatMap((run) =>
            run[0] && isTraffic(run[0]) ? group(`run ${run[0].key}`, runLabel(run), run, () => run) : run,
          );

    if (side === "after") {
      return [
        { kind: "summary", key: "summary", change: "added" },
        ...grouped(partsOf(kept, () => "kept").filter(isShown)),
      ];
    }
    const keptIds = new Set(kept.map(({ id }) => id));
    const parts = partsOf(before, ({ id }) => (keptIds.has(id) ? "kept" : "folded")).filter(isShown);
    const tail = parts.findLastIndex(({ change }) => change === "folded") + 1;
    const old = partsOf(earlier, () => "earlier").filter(isShown);
    const oldLabel = `${plural(earlier.length, "message")} compacted earlier`;
    return [
      ...(needle || !old.length ? old : group("earlier", oldLabel, old, () => grouped(old))),
      ...grouped(parts.slice(0, tail)),
      { kind: "cut", key: CUT, change: "kept" },
      ...grouped(parts.slice(tail)),
    ];
  }

  private row(slot: Slot, { expanded, search }: RowQuery): Row {
    if (!("entry" in slot)) return slot;
    const { entry, call, key, change } = slot;
    const text = textOf(slot);
    const isOpen = expanded.includes(key);
    const match = search.trim() ? text.toLowerCase().indexOf(search.trim().toLowerCase()) : 0;
    const from = isOpen || match < CLIPPED / 2 ? 0 : match - 100;
    const to = from + (isOpen ? OPENED : CLIPPED);
    return {
      kind: "message",
      key,
      change,
      entryId: entry.id,
      speaker: speakerOfPart(slot),
      label: call ? "call" : labelOf(entry),
      text: `${from ? "…" : ""}${text.slice(from, to)}${to < text.length ? "…" : ""}`,
      tokens: Math.round(this.sides.scale * tokensOf(slot)),
      clip: text.length > CLIPPED ? (isOpen ? "open" : "closed") : undefined,
      cut: call ? undefined : this.sides.cuts.get(entry.id),
    };
  }
}

/** Splits the parts wherever tool traffic starts or ends, and at the cut. */
function runsOf(parts: Part[]): Part[][] {
  const runs: Part[][] = [];
  for (const part of parts) {
    const run = runs.at(-1);
    if (run?.[0] && isTraffic(run[0]) === isTraffic(part) && run[0].change === part.change) run.push(part);
    else runs.push([part]);
  }
  return runs;
}

function runLabel(run: Part[]): string {
  const names = run.flatMap(({ call }) => call?.name ?? []);
  if (!names.length) return plural(run.length, run[0]?.entry.role === "tool" ? "tool result" : "injected message");
  return `${plural(names.length, "tool call")}: ${[...new Set(names)].slice(0, 4).join(", ")}`;
}
