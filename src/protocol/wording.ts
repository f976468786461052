// Phrases that several parts of the editor show.
import { formatTokens, percent } from "../core/format.ts";
import { PROTECTION_LABELS } from "../core/session/protection.ts";
import type { Outcome, Phase, SessionInfo } from "./server.ts";

/** A tilde marks an estimate. */
export const formatPercent = ({ tokens, recordedTokens, window }: SessionInfo): string =>
  `${recordedTokens === null ? "~" : ""}${percent(tokens, window)}%`;

export const formatFill = (info: SessionInfo): string => `${formatPercent(info)} · ${formatTokens(info.tokens)}`;

export const formatChange = (before: number, after: number): string =>
  `${after <= before ? "−" : "+"}${percent(Math.abs(before - after), before)}%`;

export const formatSaving = (before: number, after: number): string =>
  `${formatTokens(before)} → ${formatTokens(after)} tokens (${formatChange(before, after)})`;

export const formatTime = (time: number): string =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

export const FAILED_COMPACTION = "failed compaction";

export interface StateWording {
  /** After the gauge's figures. */
  short: string;
  /** A row of the Sessions view. */
  label: string;
  long: string;
  /** `calm` needs nothing from the person, `waiting` passes by itself, and `warning` needs them. */
  tone: "calm" | "waiting" | "warning";
}

const PHASES: Partial<Record<Phase, StateWording>> = {
  draft: { short: "draft", label: "Draft", long: "Your draft of a compaction is kept.", tone: "calm" },
  generating: { short: "writing", label: "Draft", long: "A model is writing or checking a summary.", tone: "waiting" },
  awaited: {
    short: "waiting for you",
    label: "Waiting for your review",
    long: "The agent is waiting for your review of its compaction.",
    tone: "warning",
  },
  queued: {
    short: "queued",
    label: "Compaction queued",
    long: "An accepted compaction is queued until the agent can take it.",
    tone: "waiting",
  },
  "undo-queued": {
    short: "undo queued",
    label: "Undo queued",
    long: "An undo is queued until the agent can take it.",
    tone: "waiting",
  },
  stale: {
    short: "review",
    label: "Compaction to review again",
    long: "A queued compaction no longer fits the session, and needs another look.",
    tone: "warning",
  },
  lost: {
    short: "lost",
    label: "Compaction lost",
    long: "The agent carried on without the last compaction. Close it, then apply that again.",
    tone: "warning",
  },
  "undo-lost": {
    short: "undo lost",
    label: "Undo lost",
    long: "The agent carried on without the history that the last undo put back.",
    tone: "warning",
  },
};

const UNCHECKED: StateWording = {
  short: "unchecked",
  label: "Compaction not checked",
  long: "The agent's last attempt to compact was not checked, because Foldcheck stood aside.",
  tone: "warning",
};

/** `undefined` if nothing is under way. */
export function describeState({ phase, outcome }: { phase: Phase; outcome?: Outcome }): StateWording | undefined {
  const wording = PHASES[phase] ?? (outcome?.type === "unchecked" ? UNCHECKED : undefined);
  const remedy = phase === "undo-lost" && outcome?.type === phase && outcome.reason;
  return wording && remedy ? { ...wording, long: `${wording.long} ${remedy}` } : wording;
}

/** Whether a phase or an outcome says that the agent carried on without a compaction or an undo. */
export const isLost = (state: Phase | Outcome["type"]): boolean => state === "lost" || state === "undo-lost";

export const isQueued = (phase: Phase): boolean => phase === "queued" || phase === "undo-queued";

/** Nothing is stored that a new proposal could get in the way of. */
export const isAtRest = (phase?: Phase): boolean => phase === "idle" || phase === "written" || phase === "undo-lost";

export function describeProtection(
  session: Pick<SessionInfo, "protection" | "outcome">,
): [short: string, long: string] {
  if (session.outcome?.type === "unchecked") {
    return ["last compaction unchecked", `${UNCHECKED.long} ${session.outcome.reason ?? ""}`.trim()];
  }
  return PROTECTION_LABELS[session.protection];
}

export function describeOutcome({ type, reason = "" }: Outcome, agent: string): string {
  const sentences: Record<Outcome["type"], string> = {
    continued: "The session is continued in a new one.",
    written: `The queued compaction of ${agent}'s session is applied.`,
    confirmed: `${agent} has carried on with the compaction.`,
    lost: `${agent} was still running, and carried on without the compaction. Close it before you try again.`,
    cancelled: `The queued compaction of ${agent}'s session was cancelled.`,
    stale: "The queued compaction was not applied.",
    undone: `The queued undo of ${agent}'s session is applied.`,
    "undo-lost": `${agent} carried on without the history that the undo put back.`,
    "undo-cancelled": `The queued undo of ${agent}'s session was cancelled.`,
    "undo-refused": "The queued undo was not applied.",
    answered: `${agent} carries on with the summary that you accepted.`,
    "timed-out": `${agent} stopped waiting for your review.`,
    aborted: `${agent}'s compaction was aborted, so its history is as it was.`,
    unchecked: `${agent}'s last attempt to compact was not checked, because Foldcheck stood aside.`,
  };
  return `${sentences[type]} ${reason}`.trim();
}
