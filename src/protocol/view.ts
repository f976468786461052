// What the inspector shows, and what it can ask for.
import type { FactKind, FactSource } from "../core/facts/fact.ts";
import type { FactCheck, Finding, Verdict } from "../core/gate/judgement.ts";
import type { LineReference } from "../core/record/references.ts";
import type { PartKind } from "../core/session/breakdown.ts";
import type { Span } from "../core/text/spans.ts";
import type { EditChange, ItemFate } from "../engine/compact.ts";
import type { Destination } from "../engine/continue.ts";
import type { NextStep, WayForward } from "../engine/deliver.ts";
import type { Phase } from "../engine/status.ts";
import type { Goal, Question, RowsAnswer } from "./rows.ts";

export type { WayForward };

/** A session's proposal or, with `compaction`, the audit of a past one. */
export interface Target {
  file: string;
  compaction?: string;
  /** Set for the opening of a new session. `file` is then that review's key, and `View.session` is its source. */
  destination?: Destination;
}

/** The destination for which nothing is written, because the extension hands the text on. */
export const TEXT_ID = "text";

export const keyOf = ({ file, compaction = "" }: Target): string => JSON.stringify([file, compaction]);

export interface FactView {
  id: string;
  kind: FactKind;
  text: string;
  mustKeep: boolean;
  isPinned: boolean;
  status: FactCheck["status"];
  span?: Span;
  source?: FactSource;
}

/** Positions along the session run from 0 to 1. */
export interface Chart {
  points: { x: number; tokens: number }[];
  compactions: { x: number; label: string }[];
  /** Where a request found the cache cold, and sent the whole context again. */
  coldRestarts: number[];
  /** Where the cut may go. Empty if it cannot move. */
  cuts: { cut: number; x: number }[];
}

export interface MessageView {
  entryId: string;
  line: number;
  label: string;
  tokens: number;
}

/** A file, a tool, an MCP server or another part of a context. */
export interface PartView {
  kind: PartKind;
  name: string;
  tokens: number;
  /** How many messages it has. */
  count: number;
  largest: MessageView[];
  /** The messages that Keep and Drop act on. */
  choice: { keep: string[]; drop: string[] };
}

export interface EditsView {
  /** The summary was edited elsewhere, and is written as it is. */
  isWhole: boolean;
  /** A compaction changes none of the messages that it keeps, so a passage in one of those is still sent. */
  struck: { passage: string; isInTail: boolean }[];
  /** The messages that are kept or dropped, by these edits or by those of an earlier compaction. */
  choices: (MessageView & { isKept: boolean })[];
}

export interface Comparison {
  /** Changes with the summary's text and the cut. Accept names the revision that the person saw. */
  revision: string;
  /** Changes whenever the rows do. */
  layout: string;
  author: string;
  isEdited: boolean;
  summary: string;
  /** What the person wrote, which is what their editor holds. */
  prose: string;
  /** Absent on an audit. */
  edits?: EditsView;
  /** On a continuation: the secrets that were masked, each by a hint of its value. */
  masked?: { kind: string; hint: string; line: number; session?: string }[];
  verdict: Verdict | "unreadable";
  findings: Finding[];
  facts: FactView[];
  /** What the summary keeps of the conversation, in a sentence or two. Absent for an agent's own summary. */
  account?: string;
  /** The messages that it quotes, whole or shortened. */
  items: ItemFate[];
  /** The places where the summary names a line of the session. */
  links: LineReference[];
  /** On an audit: what the agent keeps by itself, or what is protected of an encrypted summary. */
  note?: string;
  /** Which checks could not run. */
  unchecked?: string;
  /** Why Accept is not on offer. */
  blocked?: string;
  cut: number;
  folded: number;
  kept: number;
  tokensBefore: number;
  tokensAfter: number;
  /** Turns the size of a text into the agent's tokens. */
  scale: number;
  window: number;
  /** What it saves, or has saved. */
  cost?: string;
  chart: Chart;
  /** What fills the context before it. They add up to `tokensBefore`. */
  parts: PartView[];
}

/** What the inspector shows once there is nothing left to review. */
export interface Conclusion extends NextStep {
  outcome: "committed" | "queued" | "undone" | "undo-cancelled" | "handed-over" | "continued";
  /** The agent in which it is continued. */
  createdIn?: string;
  /** The destination to which the extension gives the accepted text. */
  handTo?: string;
  tokensBefore?: number;
  tokensAfter?: number;
  /** The compaction that Undo reverses. */
  compaction?: string;
  /** `resume` as a line for the window's shell. The extension adds it. */
  command?: string;
}

export interface Heading {
  title: string;
  agent: string;
  agentName: string;
  /** What the person should know of how the session was read. */
  warnings: string[];
}

export interface View extends Heading {
  target: Target;
  /** The session's address. */
  session: string;
  /** On a continuation: the name of its agent, if it has one. */
  destinationName?: string;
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
  canUndo?: boolean;
  /** A compaction of this session could not be written. */
  isReadOnly?: boolean;
  /** Absent if there is nothing to compare, and once there is an outcome. */
  comparison?: Comparison;
  done?: Conclusion;
  /** What fills the context, if there is no comparison. */
  parts?: PartView[];
}

/** Changes to a proposal, which the server makes. */
export type Edit =
  EditChange | { type: "pin"; factId: string } | { type: "move-cut"; cut: number } | { type: "cancel" };

/** What the inspector's buttons ask of the extension. */
export type Intent =
  | { type: "accept"; revision: string }
  | { type: "discard" }
  | {
      type:
        | "regenerate"
        | "check"
        | "edit"
        | "close"
        | "undo"
        | "repair"
        | "compact"
        | "continue"
        | "apply-again"
        | "apply-now"
        | "reload"
        | "connect"
        | "cancel-queued"
        | "copy-resume"
        | "run-resume";
    };

/** What a link in either page asks of the extension. */
export type SummaryLink = { type: "open-history"; goal?: Goal } | { type: "open-audit"; compaction: string };

/** A whole session, as "Open history" shows it. */
export interface HistoryView extends Heading {
  file: string;
  /** Changes whenever the rows do. */
  layout: string;
  messages: number;
}

/** Where the history opens. A new `id` goes there again. */
export interface HistoryVisit {
  id: number;
  goal?: Goal;
}

/** The page turns to the context's parts whenever `contextVisits` grows. */
export type Shown =
  { view: View; contextVisits: number } | { history: HistoryView; visit: HistoryVisit } | { status: string };
export type Request = Edit | Intent | SummaryLink;
export type FromWebview = Request | { type: "ready" } | (Question & { id: number });
export type ToWebview = Shown | { id: number; answer: RowsAnswer };
