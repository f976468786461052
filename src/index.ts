// The library, for people who write their own agent loop.

import { isDoubt, type Judgement, type Verdict } from "./core/gate/judgement.ts";
import { object } from "./core/json.ts";
import { cutPoints, foldsSomething } from "./core/session/cut.ts";
import { type Entry, type Message, sumTokens, type ToolCall } from "./core/session/message.ts";
import { foldedHistory } from "./core/session/transcript.ts";
import {
  draftSummary,
  entriesOf,
  type GateInput,
  leavingTokens,
  prepareGateInput,
  summaryLike,
} from "./engine/library.ts";

export type { Message, ToolCall, Verdict };

/** A `Message`, or a message of OpenAI's, Anthropic's or Gemini's API, of the AI SDK or of LangChain. */
export type AnyMessage = Message | object;

export interface Finding {
  check: string;
  severity: "error" | "warning";
  message: string;
}

export interface CheckResult {
  verdict: Verdict;
  findings: Finding[];
  /** Which checks could not run on this history, and why. */
  unchecked?: string;
}

export interface CompactOptions {
  /** The share of the window above which `shouldCompact` says yes. Default 0.5. */
  threshold?: number;
  /** Default 1,000,000. */
  contextWindow?: number;
  /** Exchanges to keep word for word, at two messages each. Default 8. */
  keepRecent?: number;
  /** Accept a summary that is sound but lacks must-keep facts. A doubt is never accepted. */
  allowLossy?: boolean;
}

/** Characters / 3.5, rounded up for each text, tool name and argument string. */
export function estimateTokens(messages: readonly AnyMessage[]): number {
  return sumTokens(checkedEntries(messages));
}

/** The context's size if it calls for a compaction, else `null`. */
export function shouldCompact(
  history: readonly AnyMessage[],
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
 * A new history: the older system messages, one summary of the other older messages in their own shape, and the recent ones.
 * Rejects if `summarize` throws or its text does not pass. The rejection's `cause` is then the `CheckResult`.
 */
export async function compactHistory<M extends AnyMessage>(
  history: readonly M[],
  options: CompactOptions | undefined,
  summarize: (older: M[]) => string | Promise<string>,
): Promise<(M extends Message ? M | Message : M)[]> {
  const { keepRecent, allowLossy } = checkedOptions(options);
  if (typeof summarize !== "function") throw new TypeError("summarize must be a function.");
  const entries = checkedEntries(history);
  // One message can be several entries. An entry's line is its message's place, counted from 1.
  const messagesBefore = (point: number) => (entries[point]?.line ?? history.length + 1) - 1;
  const cut = cutPoints(entries).findLast((point) => messagesBefore(point) <= history.length - keepRecent * 2) ?? 0;
  type Compacted = (M extends Message ? M | Message : M)[];
  if (!foldsSomething(entries, cut)) return [...history] as Compacted;

  const systemPlaces = new Set(entries.flatMap(({ isPrefix, line }) => (isPrefix ? line - 1 : [])));
  const [head, tail] = [history.slice(0, messagesBefore(cut)), history.slice(messagesBefore(cut))];
  const older = head.filter((_, index) => !systemPlaces.has(index));
  const prose = (await summarize([...older])) ?? "";
  if (typeof prose !== "string") throw new TypeError("summarize must resolve to a string.");
  const { summary, judgement } = draftSummary(prepareCheck(entries, cut), { prose });
  const result = resultOf(judgement);
  if (result.verdict === "fail" || (result.verdict === "lossy" && !allowLossy) || judgement.findings.some(isDoubt)) {
    const reasons = result.findings.slice(0, 3).map((finding) => finding.message);
    throw new Error(`The summary's verdict is ${result.verdict}. ${reasons.join(" ")}`, { cause: result });
  }
  return [
    ...head.filter((_, index) => systemPlaces.has(index)),
    summaryLike(older.map(object), summary),
    ...tail,
  ] as Compacted;
}

/** Judges a text, as it is, as a replacement for the whole history. */
export function checkSummary(history: readonly AnyMessage[], summary: string): CheckResult {
  if (typeof summary !== "string") throw new TypeError("The summary must be a string.");
  const entries = checkedEntries(history);
  return resultOf(prepareCheck(entries, entries.length).judge(summary));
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

function checkedEntries(history: readonly AnyMessage[]): Entry[] {
  if (!Array.isArray(history)) throw new TypeError("The messages must be an array.");
  return entriesOf(history);
}

function prepareCheck(entries: Entry[], cut: number): GateInput {
  const tail = entries.slice(cut);
  const history = foldedHistory(entries, tail);
  const material = { history, partial: history.some((entry) => entry.isSummary), pins: [], notes: [] };
  return prepareGateInput(material, leavingTokens(entries, tail), tail);
}

const resultOf = ({ verdict, findings, unchecked }: Judgement): CheckResult => ({
  verdict,
  findings: findings.map(({ check, severity, message }) => ({ check, severity, message })),
  ...(unchecked && { unchecked }),
});
