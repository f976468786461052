// The lists of messages that the inspector and the history show. The page fetches only the rows in view.

export type RowSpeaker = "you" | "agent" | "tool" | "other";
export type Side = "before" | "after" | "history";

export interface RowQuery {
  side: Side;
  search: string;
  hidden: RowSpeaker[];
  /** The keys of the groups and long messages that are open. */
  expanded: string[];
}

export type Row = { key: string; change: "folded" | "kept" | "added" | "earlier" } & (
  | { kind: "cut" }
  | { kind: "summary" }
  | { kind: "compaction"; compaction: string; author: string; time?: number; savings: string }
  | {
      kind: "group";
      label: string;
      tokens: number;
      isOpen: boolean;
      isTraffic: boolean;
      /** The ids of the results and injected messages in it. */
      results: string[];
    }
  | {
      kind: "message";
      entryId: string;
      /** What Keep and Drop act on. */
      ids: string[];
      line: number;
      /** Set if the line is one of the session that this one continues. */
      session?: string;
      time?: number;
      speaker: RowSpeaker;
      label: string;
      text: string;
      tokens: number;
      /** Whether it is long, and if so whether all of it is shown. */
      clip?: "closed" | "open";
      /** The cut that would start the tail here. */
      cut?: number;
    }
);

export interface Page {
  total: number;
  /** How many of the rows are messages. */
  messages: number;
  rows: Row[];
}

/** A row by its own key, its message's id, or the line at which that message is stored. `words` are sought in it. */
export type Goal = { key: string } | { entryId: string; words?: string[] } | { line: number; session?: string };

export const CUT = "cut";
export const SUMMARY = "summary";

/** Where a row is, once these groups are open. */
export interface RowPlace {
  index: number;
  key: string;
  expand: string[];
}

export type Question =
  { type: "rows"; query: RowQuery; from: number; to: number } | { type: "locate"; query: RowQuery; goal: Goal };

export type RowsAnswer = Page | RowPlace | null;
