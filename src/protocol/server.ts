// The messages between the extension and the language server, beyond the standard ones.

import type { HistoryAnswer, HistoryQuestion } from "../core/session/history-tools.ts";
import type { Answer, ModelError, ModelRequest } from "../core/summarize/model.ts";
import type { Leftover } from "../engine/clean.ts";
import type { ModelChoice, Pin } from "../engine/compact.ts";
import type { Diagnosis } from "../engine/connect.ts";
import type { Approval, NextStep, Result } from "../engine/deliver.ts";
import type { Outcome, Phase, Status } from "../engine/status.ts";
import type { WindowSettings } from "./config.ts";
import type { CopilotRequests } from "./copilot.ts";
import type { Question, RowsAnswer } from "./rows.ts";
import type { Comparison, Edit, HistoryView, Target, View } from "./view.ts";

export type { Approval, Diagnosis, Outcome, Phase, Pin };

export interface SessionInfo extends Status {
  agentName: string;
  cwd?: string;
  typedAt: number;
  unplaced: boolean;
  /** A fold replaces the file, so it is never made unasked. */
  rewrites: boolean;
  /** The agent has a companion that could be installed. */
  canConnect: boolean;
  /** Changes when the session's compactions may have. */
  stamp: string;
  phase: Phase;
  outcome?: Outcome;
}

export interface CompactionInfo {
  id: string;
  line: number;
  time?: number;
  by: "agent" | "foldcheck";
  author: string;
  /** Absent until it has been judged. Asking again judges more. */
  verdict?: Comparison["verdict"];
  undone: boolean;
  inForce: boolean;
  /** Its sizes and what it has saved, in short phrases. None if it is undone. */
  savings: string[];
}

export type Summarizer = ModelChoice | { kind: "vscode"; id: string; window: number };

export interface Generation {
  /** Absent for the offline summariser. */
  model?: { summarizer: Summarizer; name: string };
  focus?: string;
  brief: string;
  timeLimitMs: number;
}

export type Action =
  | Edit
  | ({ type: "generate" } & Generation)
  | { type: "check"; summarizer: Summarizer; name: string; timeLimitMs: number }
  | { type: "accept"; revision: string; approval: Approval }
  | { type: "show" | "start" | "repair" | "discard" | "close" };

export interface SessionHitsView {
  file: string;
  title?: string;
  agentName: string;
  modified: number;
  hits: { entryId: string; line: number; label: string; excerpt: string; isFolded: boolean }[];
}

export interface Companion {
  id: string;
  name: string;
  isConnected: boolean;
  changes: string;
}

export interface Destinations {
  /** The `Target.file` of this session's continuation. */
  key: string;
  /** The session's folder, if it no longer exists. */
  goneFolder?: string;
  choices: { id: string; name: string; needsFolder: boolean }[];
}

type Of = { file: string };

/** What the extension asks of the server. */
export interface Requests extends CopilotRequests {
  /** Resolves once the workspace's sessions have been found. */
  configure(settings: WindowSettings): null;
  rescan(scope: { folders: boolean }): null;
  placesSearched(none: object): string[];
  claimOffer(session: Of): boolean;
  /** Newest first. */
  compactions(session: Of): CompactionInfo[];
  pins(session: Of & { id: string; cwd?: string }): Pin[];
  folderPins(workspace: { folders: string[] }): Pin[];
  setPin(change: { pin: Pin; isPinned: boolean }): null;
  setBrief(choice: Of & { brief: string | null }): null;
  act(request: { target: Target; action: Action }): View;
  /** Takes the doubted sentences out of an open proposal, and gives them. */
  dropDoubts(session: Of): string[];
  ask(request: { target: Target; question: Question }): RowsAnswer;
  destinations(session: Of): Destinations;
  showHistory(session: Of): HistoryView;
  askHistory(request: Of & { question: Question }): RowsAnswer;
  closeHistory(none: object): null;
  /** Rejects if the target names a compaction that an undo would not reverse. */
  previewUndo(target: Target): { tokens: number; window: number } | null;
  undo(target: Target): Result & NextStep;
  /** False if nothing was queued any more. */
  cancelQueued(session: Of): boolean;
  applyAgain(session: Of): Result & NextStep;
  /** `null` if nothing was queued any more. */
  applyNow(session: Of): (Result & NextStep) | null;
  /** In one session or in all. What it finds comes as `hits` with this id. */
  search(search: { id: string; query: string; file?: string }): null;
  /** A call of a history tool in the Copilot chat that `file` stores. */
  /** The same for a chat that was started with this `opening`, and has no file yet. */
  askHistoryToolOfNewChat(call: { opening: string; question: HistoryQuestion }): HistoryAnswer;
  askHistoryTool(call: Of & { question: HistoryQuestion }): HistoryAnswer;
  message(message: Of & { entryId: string }): string;
  /** Resolves to what went wrong, or `null`. */
  testSummarizer(summarizer: Summarizer): string | null;
  findLeftovers(none: object): Leftover[];
  removeLeftovers(chosen: { files: string[] }): Leftover[];
  diagnose(none: object): Diagnosis[];
  companions(none: object): Companion[];
  connect(change: { id: string; isConnected: boolean }): string;
}

/** Started with this argument and the files of some sessions, the server only applies their queued jobs, and ends. */
export const APPLY_ON_CLOSE = "--apply-on-close";

/** What the server asks of the extension, which alone has VS Code's language models, proxy and certificates. */
export const ASK_MODEL = "foldcheck/askModel";
export interface ModelQuestion {
  summarizer: Exclude<Summarizer, { kind: "claude" }>;
  request: ModelRequest;
}
export type ModelAnswer = Answer | Pick<ModelError, "kind" | "message" | "window" | "retry">;

export type Notice = Of &
  ({ type: "failed"; compaction: string; reason: string } | { type: "outcome"; outcome: Outcome } | { type: "review" });

/** What the server tells the extension. */
export interface Notifications {
  session: Of & { info?: SessionInfo };
  view: View;
  history: HistoryView;
  hits: SessionHitsView & { id: string };
  pins: object;
  notice: Notice;
  log: { message: string };
}

export const method = (name: keyof Requests | keyof Notifications): string => `foldcheck/${name}`;
