// Phrases that several parts of the editor show.
import { formatTokens, percent } from "../core/format.ts";
import type { SessionInfo } from "./server.ts";

/** A tilde marks an estimate. */
export const formatPercent = ({ tokens, recordedTokens, window }: SessionInfo): string =>
  `${recordedTokens === null ? "~" : ""}${percent(tokens, window)}%`;

export const formatFill = (info: SessionInfo): string => `${formatPercent(info)} · ${formatTokens(info.tokens)}`;

export const formatChange = (before: number, after: number): string =>
  `${after <= before ? "−" : "+"}${percent(Math.abs(before - after), before)}%`;

export const formatSaving = (before: number, after: number): string =>
  `${formatTokens(before)} → ${formatTokens(after)} tokens (${formatChange(before, after)})`;

export const PENDING: Record<NonNullable<SessionInfo["pending"]>, { short: string; long: string }> = {
  fold: { short: "queued", long: "An accepted compaction is queued until the agent can take it." },
  undo: { short: "undo queued", long: "An undo is queued until the agent can take it." },
  returned: { short: "review", long: "A queued compaction no longer fits the session, and needs another look." },
  lost: { short: "lost", long: "The agent carried on without the last compaction. Close it, then apply that again." },
};
