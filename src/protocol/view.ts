// What the inspector shows, and what it can ask for.
import type { FactKind, Source } from "../core/facts/fact.ts";
import type { FactCheck, Finding, Verdict } from "../core/gate/judgement.ts";
import type { Span } from "../core/text/spans.ts";
import type { Phase } from "../engine/status.ts";

/** A session's proposal or, with `compaction`, the audit of a past one. */
export interface Target {
  file: string;
  compaction?: string;
}

export const keyOf = ({ file, compaction = "" }: Target): string => JSON.stringify([file, compaction]);

export interface FactView {
  id: string;
  kind: FactKind;
  text: string;
  mustKeep: boolean;
  isPinned: boolean;
  status: FactCheck["status"];
  span?: Span;
  source?: Source;
}

/** Positions along the session run from 0 to 1. */
export interface Chart {
  points: { x: number; tokens: number }[];
  compactions: number[];
  /** Where the cut may go. Empty if it cannot move. */
  cuts: { cut: number; x: number }[];
  shares: { label: string; tokens: number }[];
  largest: { entryId: string; label: string; tokens: number }[];
}

export interface Comparison {
  /** Changes with the summary's text and the cut. Accept names the revision that the person saw. */
  revision: string;
  /** Changes whenever the rows do. */
  layout: string;
  author: string;
  isEdited: boolean;
  summary: string;
  verdict: Verdict | "unreadable";
  findings: Finding[];
  facts: FactView[];
  /** Why Accept is not on offer. */
  blocked?: string;
  cut: number;
  folded: number;
  kept: number;
  tokensBefore: number;
  tokensAfter: number;
  window: number;
  chart: Chart;
}

/** What the inspector shows once there is nothing left to review. */
export interface Conclusion {
  outcome: "committed" | "queued" | "undone" | "undo-cancelled" | "handed-over";
  tokensBefore?: number;
  tokensAfter?: number;
  /** The compaction that Undo reverses. */
  compaction?: string;
  advice: string;
  command?: string;
  cwd?: string;
}

export interface View {
  target: Target;
  title: string;
  agentName: string;
  /** Absent on an audit. */
  phase?: Phase;
  /** What last happened to the proposal, and how it came to be as it is. */
  notice?: string;
  /** What a model is doing. It can be cancelled. */
  busy?: string;
  /** When the agent stops waiting for this review. */
  deadline?: number;
  /** On an audit: whether it can still be undone or repaired. */
  inForce?: boolean;
  /** Absent if there is nothing to compare, and once there is an outcome. */
  comparison?: Comparison;
  done?: Conclusion;
}

export type Speaker = "you" | "agent" | "tool" | "other";
export type Side = "before" | "after";

export interface RowQuery {
  side: Side;
  search: string;
  hidden: Speaker[];
  /** The keys of the groups and long messages that are open. */
  expanded: string[];
}

export type Row = { key: string; change: "folded" | "kept" | "added" | "earlier" } & (
  | { kind: "cut" | "summary" }
  | { kind: "group"; label: string; tokens: number; isOpen: boolean }
  | {
      kind: "message";
      entryId: string;
      speaker: Speaker;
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
  rows: Row[];
}

/** Stands for the cut where an entry's id is asked for. */
export const CUT = "cut";

/** Where a message is, once these groups are open. */
export interface Place {
  index: number;
  expand: string[];
}

/** Changes to a proposal, which the server makes. */
export type Edit =
  | { type: "restore"; factIds: string[] }
  | { type: "pin"; factId: string }
  | { type: "drop"; span: Span; revision: string }
  | { type: "move-cut"; cut: number }
  | { type: "cancel" };

/** What the inspector's buttons ask of the extension. */
export type Intent =
  | { type: "accept"; revision: string }
  | { type: "ready" }
  | { type: "discard" }
  | {
      type:
        | "regenerate"
        | "edit"
        | "close"
        | "undo"
        | "repair"
        | "compact"
        | "apply-again"
        | "cancel-queued"
        | "copy-resume"
        | "run-resume";
    };

export type Question =
  { type: "rows"; query: RowQuery; from: number; to: number } | { type: "locate"; query: RowQuery; entryId: string };

export type FromWebview = Edit | Intent | (Question & { id: number });
export type ToWebview = { view: View } | { status: string } | { id: number; answer: Page | Place | null };
