import type { CostRecords } from "../cost/usage.ts";
import { oneLine } from "../format.ts";
import { count, isObject, strings, text } from "../json.ts";
import { type Entry, isPrompt, sumTokens } from "./message.ts";
import { isOnlySummary, isWrapped } from "./wrapper.ts";

/** What our fold and undo records carry under the key `foldcheck`. A stored format: add fields, never change one. */
export interface Mark {
  v: number;
  id: string;
  /** On an undo: the id of the compaction that it reverses. */
  undoes?: string;
  /** Our estimate of the context after this record, so that the gauge need not read further back. */
  tokens?: number;
  /** Lines that the person wrote into the summary. Later folds carry them forward. */
  notes?: string[];
  /** The same for lines that came from a summary file, whose author is unknown. */
  supplied?: string[];
  /** Sentences that the person deleted from the summary. Later folds leave them out too. */
  deleted?: string[];
  /** The ids of the items that the person chose to keep, and to drop. Later folds do the same. */
  kept?: string[];
  dropped?: string[];
  /** Passages that the person struck out of the record. */
  struck?: string[];
}

export function readMark(value: unknown): Mark | undefined {
  if (!isObject(value) || !text(value.id)) return undefined;
  return {
    v: count(value.v),
    id: text(value.id),
    undoes: text(value.undoes) || undefined,
    tokens: count(value.tokens) || undefined,
    notes: strings(value.notes),
    supplied: strings(value.supplied),
    deleted: strings(value.deleted),
    kept: strings(value.kept),
    dropped: strings(value.dropped),
    struck: strings(value.struck),
  };
}

export interface Compaction {
  /** The mark's id if it has one, else any id that is the same on every read. */
  id: string;
  line: number;
  time?: number;
  /** How long it took, where the agent records that. */
  durationMs?: number;
  by: "agent" | "foldcheck";
  /** As stored, wrappers included. `null` if it is encrypted. */
  summary: string | null;
  mark?: Mark;
  /** The context just before and just after. */
  before: Entry[];
  after: Entry[];
  /** How much of the history existed at the time. */
  historyLength: number;
  undone: boolean;
}

/** A reply's recorded prompt size, beside our uncalibrated size of the messages in that prompt. */
export interface Sample {
  entryId: string;
  recorded: number;
  estimated: number;
}

/** A run of replies between two replacements of the context. */
export interface Stretch {
  samples: Sample[];
  /** The uncalibrated size of the context at its start. */
  size: number;
  /** Of the record that began it, if that was ours. */
  mark?: Mark;
  /** The agent's own newest estimate of the whole prompt. */
  reported?: Sample;
}

/** A part of the prefix that the session records, but not as a message. */
export interface PrefixPart {
  name: string;
  /** Uncalibrated. */
  tokens: number;
  line?: number;
}

export interface Transcript extends CostRecords {
  /** What the agent would send next. */
  context: Entry[];
  /** Every original message of the active branch, folded or not, with each summary where it was written. */
  history: Entry[];
  compactions: Compaction[];
  /** Never empty. The last is the current one. */
  stretches: Stretch[];
  /** Whether the history starts in mid-conversation. */
  partial: boolean;
  prefixParts?: PrefixPart[];
}

const isSpoken = (entry: Entry): boolean => entry.role === "assistant" || isPrompt(entry) || !!entry.isSummary;

type CompactionRecord = Pick<Compaction, "id" | "line" | "time" | "durationMs" | "summary" | "mark">;

/** Builds a transcript as a reader replays a session's active branch, oldest first. */
export class Timeline {
  context: Entry[] = [];
  history: Entry[] = [];
  private readonly compactions: Compaction[] = [];
  private stretch: Stretch = { samples: [], size: 0 };
  private readonly stretches = [this.stretch];
  private size = 0;

  add(entry: Entry): void {
    // A session that goes on from another one opens with its summary, as a plain message.
    if (entry.role === "user" && isOnlySummary(entry.content) && !this.history.some(isSpoken)) {
      Object.assign(entry, { isSummary: true, typed: undefined });
    }
    if (entry.promptTokens) {
      this.stretch.samples.push({ entryId: entry.id, recorded: entry.promptTokens, estimated: this.size });
    }
    this.history.push(entry);
    this.context.push(entry);
    this.size += entry.tokens;
  }

  /** Notes the agent's own estimate of the whole prompt as it now stands. */
  report(tokens: number): void {
    if (tokens) this.stretch.reported = { entryId: "", recorded: tokens, estimated: this.size };
  }

  /** Adds a message that the agent saw at the time but would not send again. */
  remember(entry: Entry): void {
    this.history.push(entry);
  }

  /** Changes the context without a compaction: recorded usage stays valid. */
  edit(context: Entry[]): void {
    this.context = [...context];
    this.size = sumTokens(context);
  }

  /** Forgets messages that a rewind took back, so that neither a summary nor an undo brings them back. */
  discard(ids: ReadonlySet<string>): void {
    const active = (entries: Entry[]) => entries.filter(({ id }) => !ids.has(id));
    for (const compaction of this.compactions) {
      compaction.before = active(compaction.before);
      compaction.after = active(compaction.after);
      compaction.historyLength = active(this.history.slice(0, compaction.historyLength)).length;
    }
    this.history = active(this.history);
    this.edit(active(this.context));
  }

  /** Replaces the context by a compaction, or by an undo if the record's mark says so. */
  replace(record: CompactionRecord, context: Entry[]): void {
    const { mark, summary } = record;
    if (mark?.undoes) {
      const undone = this.compactionWithId(mark.undoes);
      if (undone) {
        undone.undone = true;
        for (const entry of undone.after) if (entry.isSummary && !undone.before.includes(entry)) entry.isUndone = true;
      }
    } else {
      this.compactions.push({
        ...record,
        id: mark?.id ?? record.id,
        by: mark || isWrapped(summary ?? "") ? "foldcheck" : "agent",
        before: this.context,
        after: context,
        historyLength: this.history.length,
        undone: false,
      });
      const earlier = new Set(this.context.filter((entry) => entry.isSummary).map((entry) => entry.id));
      this.history.push(...context.filter((entry) => entry.isSummary && !earlier.has(entry.id)));
    }
    this.edit(context);
    this.stretch = { samples: [], size: this.size, mark };
    this.stretches.push(this.stretch);
  }

  compactionWithId(id: string): Compaction | undefined {
    return this.compactions.findLast((compaction) => compaction.id === id);
  }

  finish(partial: boolean): Transcript {
    const { context, history, compactions, stretches } = this;
    return { context, history, compactions, stretches, partial: partial || !!history.find(isSpoken)?.isSummary };
  }
}

/** The first prompt that a summary of ours quotes, on the same line or in a fence. */
const QUOTED_PROMPT = /^- User, turn \d+[^:\n]*:\s+(?:`{3,}\n)?([^/!\s].*)/m;

/** A name for a session that has none: its first request, or that of the summary with which it opens. */
export function titleOf(history: readonly Entry[]): string | undefined {
  const spoken = history.filter(isSpoken);
  const findRequest = ({ typed, approvedPlan, isSummary, content }: Entry, index: number) => {
    if (isSummary) return isWrapped(content) ? QUOTED_PROMPT.exec(content)?.[1] : undefined;
    // A command such as `/model` or `!ls` acts locally, and gets no reply.
    if (/^[/!]/.test(typed ?? "") && spoken[index + 1]?.role !== "assistant") return undefined;
    return typed || /[^#\s].*/.exec(approvedPlan ?? "")?.[0];
  };
  const index = spoken.findIndex(findRequest);
  const title = spoken[index] ? findRequest(spoken[index], index) : spoken.find(isPrompt)?.typed;
  return title ? oneLine(title, 80) : undefined;
}

export const compactionInForce = ({ compactions }: Transcript): Compaction | undefined =>
  compactions.findLast((compaction) => !compaction.undone);

/** The context as it would be had this compaction, the newest in force, never happened. */
export function contextWithout({ context }: Transcript, { before, after }: Compaction): Entry[] {
  const known = new Set([...before, ...after].map((entry) => entry.id));
  return [...before, ...context.filter((entry) => !known.has(entry.id))];
}

/** The originals that a summary has to stand for when only `kept` stays in the context. */
export function foldedHistory(history: readonly Entry[], kept: readonly Entry[]): Entry[] {
  const ids = new Set(kept.map((entry) => entry.id));
  return history.filter((entry) => !ids.has(entry.id) && !entry.isPrefix);
}
