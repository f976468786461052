// Rebuilds history and context from OpenCode's messages, and from the changes that our plug-in makes to its requests.
import { count, text } from "../../core/json.ts";
import { foldedContext } from "../../core/session/cut.ts";
import { lastRecorded } from "../../core/session/gauge.ts";
import { type Entry, type EntryPlace, makeEntry, sumTokens } from "../../core/session/message.ts";
import {
  compactionInForce,
  contextWithout,
  readMark,
  Timeline,
  type Transcript,
} from "../../core/session/transcript.ts";
import { filterParts, joinTexts, type MessageRow, readEntries } from "./messages.ts";
import type { SideContent, StoredChange } from "./side-file.ts";

const CLEARED = "[Old tool result content cleared]";

/** One of the messages that the agent hands to its plug-ins, with the entries that it stands for. */
export interface OwnMessage {
  id: string;
  entries: Entry[];
}

export interface Replayed {
  transcript: Transcript;
  /** What the agent would send with no plug-in. */
  own: OwnMessage[];
}

const listEntries = (messages: OwnMessage[]): Entry[] => messages.flatMap(({ entries }) => entries);

/** Version 2 sends the messages that it keeps as text inside its summary, with only the start of each result. */
function inlineKept(entry: Entry, limit: number): Entry {
  const content = entry.role === "tool" ? entry.content.slice(0, limit) : entry.content;
  return makeEntry({ ...entry, content, attachments: undefined, joinsPrevious: true });
}

class Replay {
  readonly timeline = new Timeline();
  readonly cleared = new Set<string>();
  own: OwnMessage[] = [];
  /** The id of the compaction that `own` starts with. */
  ownCompaction?: string;
  private readonly all: OwnMessage[] = [];
  private readonly indexOf: Map<string, number>;
  private readonly rows: MessageRow[];
  private readonly records: SideContent["records"];

  constructor(rows: MessageRow[], { changes, records }: SideContent) {
    this.rows = rows;
    this.records = records;
    this.indexOf = new Map(rows.map(({ id }, index) => [id, index]));
    const waiting = [...changes];
    for (const [index, row] of rows.entries()) {
      const place = { id: row.id, line: index + 1, time: row.time };
      const isSummary = row.info.role === "assistant" && row.info.summary === true;
      const entries = isSummary ? [] : readEntries(place, row, this.cleared);
      for (let next = waiting[0]; next && next.time < row.time; next = waiting[0]) {
        if (index && next.unanswered === rows[index - 1]?.id && this.predates(entries[0], next)) break;
        this.applyChange(next, index);
        waiting.shift();
      }
      const message = { id: row.id, entries };
      this.all.push(message);
      this.own.push(message);
      for (const entry of entries) this.timeline.add(entry);
      if (isSummary) this.applyOwnCompaction(row, place);
    }
    for (const change of waiting) this.applyChange(change, rows.length);
  }

  /** Whether a reply's prompt is nearer in size to the context before a change than to that after it. */
  private predates(reply: Entry | undefined, { foldcheck }: StoredChange): boolean {
    const size = reply?.promptTokens;
    const before = lastRecorded(this.timeline.finish(false));
    return !!size && Math.abs(size - before) < Math.abs(size - count(foldcheck.tokens));
  }

  private applyOwnCompaction({ id, info, parts }: MessageRow, place: EntryPlace): void {
    const markerAt = this.indexOf.get(text(info.parentID)) ?? -1;
    const [marker] = info.finish && !info.error ? filterParts(this.rows[markerAt]?.parts ?? [], "compaction") : [];
    if (!marker) return;
    const summary = makeEntry({
      ...place,
      role: "user",
      content: joinTexts(filterParts(parts, "text")),
      isSummary: true,
    });
    const kept = this.all.slice(this.indexOf.get(text(marker.tail_start_id)) ?? markerAt);
    const limit = count(marker.outputLimit);
    this.own = limit
      ? [{ id, entries: [summary, ...listEntries(kept).map((entry) => inlineKept(entry, limit))] }]
      : [
          { id: text(info.parentID), entries: [] },
          { id, entries: [summary] },
          ...kept.filter((message) => message.id !== id && message.id !== info.parentID),
        ];
    this.ownCompaction = id;
    const content = this.records[id];
    const record = content ? [makeEntry({ ...place, id: `${id}:record`, role: "user", content, kind: "resent" })] : [];
    const context = [...record, ...listEntries(this.own)];
    this.timeline.replace({ ...place, summary: info.isEncrypted ? null : summary.content }, context);
  }

  /** A change is void once the person has taken back the messages that it folded. */
  private applyChange({ foldcheck, time, summary = "", through }: StoredChange, line: number): void {
    const { timeline } = this;
    const mark = readMark(foldcheck);
    if (!mark) return;
    const place = { id: mark.id, line, time };
    if (mark.undoes) {
      const transcript = timeline.finish(false);
      const undone = compactionInForce(transcript);
      if (undone?.id === mark.undoes) timeline.replace({ ...place, summary, mark }, contextWithout(transcript, undone));
      return;
    }
    const cut = timeline.context.findIndex(({ id }) => id === through) + 1;
    const entry = makeEntry({ ...place, role: "user", content: summary, isSummary: true });
    if (cut) timeline.replace({ ...place, summary, mark }, foldedContext(timeline.context, cut, entry));
  }
}

/**
 * A database has no lines, so an entry's `line` is its message's place in the session. Without `hasPlugin`, our changes
 * held while the plug-in was there, and hold no longer.
 */
export function replay(rows: MessageRow[], side: SideContent, hasPlugin: boolean): Replayed {
  const { timeline, own, ownCompaction, cleared } = new Replay(rows, side);
  if (!hasPlugin) {
    timeline.edit(listEntries(own));
    const { compactions } = timeline.finish(false);
    const from = compactions.findIndex(({ id }) => id === ownCompaction);
    for (const each of compactions.slice(Math.max(0, from))) each.undone = each.by === "foldcheck" && !!each.mark;
  }
  const transcript = timeline.finish(false);
  // Pruned output stays in the database, and so in the history, but is no longer sent.
  const prune = (entry: Entry) => (cleared.has(entry.id) ? makeEntry({ ...entry, content: CLEARED }) : entry);
  const context = transcript.context.map(prune);
  const newest = transcript.stretches.at(-1)?.samples.at(-1);
  if (newest && cleared.size) {
    // The newest prompt was very likely sent after the pruning, so it must not be subtracted again.
    const end = context.findIndex(({ id }) => id === newest.entryId);
    newest.estimated -= sumTokens(transcript.context.slice(0, end)) - sumTokens(context.slice(0, end));
  }
  return { transcript: { ...transcript, context }, own };
}
