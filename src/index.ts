// The library, for people who write their own agent loop.

import type { Judgement, Verdict } from "./core/gate/judgement.ts";
import { cutPoints, foldsSomething } from "./core/session/cut.ts";
import { type Entry, type Message, sumTokens, type ToolCall } from "./core/session/message.ts";
import { foldedHistory } from "./core/session/transcript.ts";
import { draftSummary, entriesOf, type GateInput, leavingTokens, prepareGateInput } from "./engine/library.ts";

export type { Message, ToolCall, Verdict };

export interface Finding {
  check: string;
  severity: "error" | "warning" | "info";
  message: string;
}

export interface CheckResult {
  verdict: Verdict;
  findings: Finding[];
}

export interface CompactOptions {
  /** The share of the window above which `shouldCompact` says yes. Default 0.5. */
  threshold?: number;
  /** Default 1,000,000. */
  contextWindow?: number;
  /** Exchanges to keep word for word, at two messages each. Default 8. */
  keepRecent?: number;
  /** Accept a summary that is sound but lacks must-keep facts. */
  allowLossy?: boolean;
}

/** Characters / 3.5, rounded up for each text, tool name and argument string. */
export function estimateTokens(messages: readonly Message[]): number {
  return sumTokens(checkedEntries(messages));
}

/** The context's size if it calls for a compaction, else `null`. */
export function shouldCompact(
  history: readonly Message[],
  lastPromptTokens: number | null,
  options?: CompactOptions,
): number | null {
  const { threshold, contextWindow, keepRecent } = checkedOptions(options);
  const recorded = lastPromptTokens ?? 0;
  if (!Number.isFinite(recorded)) throw new TypeError("lastPromptTokens must be a finite number or null.");
  const used = Math.max(recorded, estimateTokens(history));
  return history.length >= keepRecent * 2 + 4 && used > threshold * contextWindow ? used : null;
}

/**
 * A new history: the leading system messages, one summary of the older messages, and the recent ones.
 * Rejects if `summarize` throws or its text does not pass. The rejection's `cause` is then the `CheckResult`.
 */
export async function compactHistory<M extends Message>(
  history: readonly M[],
  options: CompactOptions | undefined,
  summarize: (older: M[]) => string | Promise<string>,
): Promise<(M | Message)[]> {
  const { keepRecent, allowLossy } = checkedOptions(options);
  if (typeof summarize !== "function") throw new TypeError("summarize must be a function.");
  const entries = checkedEntries(history);
  const cut = cutPoints(entries).findLast((point) => point <= entries.length - keepRecent * 2) ?? 0;
  if (!foldsSomething(entries, cut)) return [...history];

  const leading = entries.findIndex((entry) => !entry.isPrefix);
  const prose = (await summarize(history.slice(leading, cut))) ?? "";
  if (typeof prose !== "string") throw new TypeError("summarize must resolve to a string.");
  const { summary, judgement } = draftSummary(prepareCheck(entries, cut), { prose });
  const result = resultOf(judgement);
  if (result.verdict === "fail" || (result.verdict === "lossy" && !allowLossy)) {
    const reasons = result.findings.slice(0, 3).map((finding) => finding.message);
    throw new Error(`The summary's verdict is ${result.verdict}. ${reasons.join(" ")}`, { cause: result });
  }
  return [...history.slice(0, leading), { role: "user", content: summary }, ...history.slice(cut)];
}

/** Judges a text, as it is, as a replacement for the whole history. */
export function checkSummary(history: readonly Message[], summary: string): CheckResult {
  if (typeof summary !== "string") throw new TypeError("The summary must be a string.");
  return resultOf(prepareCheck(checkedEntries(history), history.length).judge(summary));
}

function checkedOptions(options: CompactOptions | undefined): Required<CompactOptions> {
  const { threshold = 0.5, contextWindow = 1_000_000, keepRecent = 8, allowLossy } = options ?? {};
  for (const [name, value] of Object.entries({ threshold, contextWindow, keepRecent })) {
    if (typeof value !== "number" || !(value >= 0)) throw new RangeError(`${name} must be a number of at least 0.`);
  }
  if (threshold > 1) throw new RangeError("threshold is a share of the window, at most 1.");
  if (!Number.isInteger(keepRecent)) throw new RangeError("keepRecent must be a whole number.");
  return { threshold, contextWindow, keepRecent, allowLossy: allowLossy === true };
}

function checkedEntries(history: readonly Message[]): Entry[] {
  if (!Array.isArray(history)) throw new TypeError("The messages must be an array.");
  const entries = entriesOf(history);
  const odd = history.findIndex((_, index) => entries[index]?.line !== index + 1);
  if (odd >= 0) throw new TypeError(`Message ${odd} has no role of system, user, assistant or tool.`);
  return entries;
}

function prepareCheck(entries: Entry[], cut: number): GateInput {
  const tail = entries.slice(cut);
  const history = foldedHistory(entries, tail);
  const material = { history, partial: history.some((entry) => entry.isSummary), pins: [], notes: [] };
  return prepareGateInput(material, leavingTokens(entries, tail), tail);
}

const resultOf = ({ verdict, findings }: Judgement): CheckResult => ({
  verdict,
  findings: findings.map(({ check, severity, message }) => ({ check, severity, message })),
});
