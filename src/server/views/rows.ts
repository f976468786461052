// Filters, groups and pages a list of messages, so that the page fetches only the rows in view.
import type { Entry } from "../../core/session/message.ts";
import type { Goal, Question, Row, RowPlace, RowQuery, RowsAnswer, Side } from "../../protocol/rows.ts";
import { canChoose, labelOf } from "./labels.ts";
import { findPartFilter, isTraffic, labelRun, measurePart, type Part, readPart, splitRuns } from "./parts.ts";

const CLIPPED = 700;
const OPENED = 200_000;

/** A run of messages, which with a label is closed under it, or a row that stands between two runs. */
export type RowSection = { parts: Part[]; label?: string } | Row;

export interface Lists {
  sections(side: Side): RowSection[];
  /** The cut that starts the tail at an entry, for those where it may. */
  cuts?: Map<string, number>;
  /** Turns our sizes into the agent's tokens. */
  scale: number;
}

type Slot = Part | Row;

export class Rows {
  private readonly lists: Lists;
  private readonly cache = new Map<Side, { query: string; slots: Slot[]; messages: number }>();

  constructor(lists: Lists) {
    this.lists = lists;
  }

  answer(question: Question): RowsAnswer {
    const { query } = question;
    if (question.type === "locate") return this.locate(query, question.goal);
    const { slots, messages } = this.cached(query);
    const rows = slots.slice(question.from, question.to).map((slot) => this.row(slot, query));
    return { total: slots.length, messages, rows };
  }

  private locate(query: RowQuery, goal: Goal): RowPlace | null {
    const sections = this.lists.sections(query.side);
    const all = sections.flatMap((section): Slot[] => ("parts" in section ? section.parts : [section]));
    const found = findSlot(all, goal);
    if (!found) return null;
    const { key } = found;
    // A search hit can lie anywhere in a long message.
    const expand = "words" in goal ? [key] : [];
    const reveal = "entry" in found ? { entry: found.entry, expand } : undefined;
    const index = this.layOut(query, reveal).findIndex((slot) => slot.key === key);
    return index < 0 ? null : { index, key, expand };
  }

  private cached(query: RowQuery) {
    const key = JSON.stringify(query);
    const known = this.cache.get(query.side);
    if (known?.query === key) return known;
    const slots = this.layOut(query);
    const fresh = { query: key, slots, messages: slots.filter((slot) => "entry" in slot).length };
    this.cache.set(query.side, fresh);
    return fresh;
  }

  /** With `reveal`, the groups that hold that message are opened, and their keys collected. */
  private layOut({ side, search, hidden, expanded }: RowQuery, reveal?: { entry: Entry; expand: string[] }): Slot[] {
    const needle = search.trim().toLowerCase();
    const isShown = (part: Part) =>
      !hidden.includes(findPartFilter(part)) && (!needle || readPart(part).toLowerCase().includes(needle));

    const group = (key: string, parts: Part[], label?: string): Slot[] => {
      const holdsGoal = parts.some((part) => part.entry === reveal?.entry);
      if (holdsGoal) reveal?.expand.push(key);
      const isOpen = holdsGoal || expanded.includes(key);
      const header: Row = {
        kind: "group",
        key,
        label: label ?? labelRun(parts),
        tokens: Math.round(this.lists.scale * parts.reduce((sum, part) => sum + measurePart(part), 0)),
        isOpen,
        results: label ? [] : parts.flatMap(({ entry, call }) => (!call && canChoose(entry) ? entry.id : [])),
        isTraffic: !label,
        change: parts[0]?.change ?? "folded",
      };
      return isOpen ? [header, ...(label ? grouped(parts) : parts)] : [header];
    };
    const grouped = (parts: Part[]): Slot[] =>
      splitRuns(parts).flatMap((run) => (run[0] && isTraffic(run[0]) ? group(`run ${run[0].key}`, run) : run));

    return this.lists.sections(side).flatMap((section): Slot[] => {
      // The page searches the summary itself, since the text changes with every keystroke in its editor.
      if (!("parts" in section)) return needle && section.kind !== "summary" ? [] : [section];
      const parts = section.parts.filter(isShown);
      // A search shows its matches themselves, never a group that hides them.
      if (needle || !parts.length) return parts;
      return section.label ? group(section.label, parts, section.label) : grouped(parts);
    });
  }

  private row(slot: Slot, { expanded, search }: RowQuery): Row {
    if (!("entry" in slot)) return slot;
    const { entry, call, key, change } = slot;
    const text = readPart(slot);
    const isOpen = expanded.includes(key);
    const match = search.trim() ? text.toLowerCase().indexOf(search.trim().toLowerCase()) : 0;
    const from = isOpen || match < CLIPPED / 2 || text.length <= CLIPPED ? 0 : match - 100;
    const to = from + (isOpen ? OPENED : CLIPPED);
    return {
      kind: "message",
      key,
      change,
      entryId: entry.id,
      ids: canChoose(entry) ? [entry.id] : [],
      line: entry.line,
      session: entry.session,
      time: entry.time,
      speaker: findPartFilter(slot),
      label: call ? "call" : labelOf(entry),
      text: `${from ? "…" : ""}${text.slice(from, to)}${to < text.length ? "…" : ""}`,
      tokens: Math.round(this.lists.scale * measurePart(slot)),
      clip: text.length > CLIPPED ? (isOpen ? "open" : "closed") : undefined,
      cut: call ? undefined : this.lists.cuts?.get(entry.id),
    };
  }
}

/** A reply can take several lines, so a line stands for the last message that starts at or before it. */
function findSlot(slots: Slot[], goal: Goal): Slot | undefined {
  if ("key" in goal) return slots.find(({ key }) => key === goal.key);
  const parts = slots.filter((slot) => "entry" in slot);
  if ("entryId" in goal) {
    const held = (part: Part) =>
      goal.words?.filter((word) => readPart(part).toLowerCase().includes(word.toLowerCase())).length ?? 0;
    return parts.filter(({ entry }) => entry.id === goal.entryId).sort((a, b) => held(b) - held(a))[0];
  }
  // The source of a continuation under review is named too, though its own messages bear no name.
  const session = parts.some(({ entry }) => entry.session === goal.session) ? goal.session : undefined;
  const own = parts.filter(({ entry }) => entry.session === session);
  const line = own.reduce((best, { entry }) => (entry.line <= goal.line ? Math.max(best, entry.line) : best), 0);
  return own.find(({ entry }) => entry.line === line) ?? own[0];
}
