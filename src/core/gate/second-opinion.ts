// Asks a model which sentences the history contradicts, and keeps the objections whose quotations are real.
import type { Source } from "../facts/fact.ts";
import { oneLine } from "../format.ts";
import { isObject, text } from "../json.ts";
import { cached } from "../memo.ts";
import type { Entry } from "../session/message.ts";
import { type Model, ModelError } from "../summarize/model.ts";
import { withPatience } from "../summarize/patience.ts";
import { callText } from "../text/call-text.ts";
import { afterReasoning } from "../text/reasoning.ts";
import { flatten } from "../text/words.ts";
import { sentenceFinding } from "./claims/claims.ts";
import { sourceIn } from "./evidence.ts";
import { type Finding, type Judgement, verdictOf } from "./judgement.ts";
import { secondOpinionRequest } from "./opinion-request.ts";
import { parseProse } from "./prose.ts";

export interface Objection {
  /** As it stands in the summary. */
  sentence: string;
  /** Words of the history that contradict it. */
  quote: string;
  reason: string;
  source: Source;
}

export interface OpinionOptions {
  model: Model;
  /** The whole history, the kept tail included. */
  history: readonly Entry[];
  summary: string;
  signal?: AbortSignal;
  timeLimitMs?: number;
}

const TIME_LIMIT_MS = 10 * 60_000;
/** A timer set for longer fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;
const MAX_OVERFLOWS = 4;
/** Fewer characters than this can be found in any history. */
const MIN_QUOTE = 6;

/** Rejects with a `ModelError` if the model gives no usable answer in time, and with the signal's reason on a cancel. */
export async function askSecondOpinion(options: OpinionOptions): Promise<Objection[]> {
  const { signal, timeLimitMs = TIME_LIMIT_MS } = options;
  signal?.throwIfAborted();
  const limit = new AbortController();
  const late = new ModelError("unavailable", "The model did not finish its check within the time limit.");
  const timer = setTimeout(() => limit.abort(late), Math.min(timeLimitMs, LONGEST_TIMER_MS));
  const stop = AbortSignal.any(signal ? [signal, limit.signal] : [limit.signal]);
  // Raced against the work, so that a model which ignores its signal cannot hold anyone up.
  const stopped = new Promise<never>((_, reject) => stop.addEventListener("abort", () => reject(stop.reason)));
  const model = withPatience(options.model, Date.now() + timeLimitMs, () => {});
  return Promise.race([stopped, ask({ ...options, model }, stop)]).finally(() => clearTimeout(timer));
}

async function ask({ model, history, summary }: OpinionOptions, signal: AbortSignal): Promise<Objection[]> {
  if (!parseProse(summary).sentences.length) return [];
  for (let window = model.window, overflows = 0; ; overflows++) {
    const request = secondOpinionRequest(history, summary, window);
    try {
      const answer = await model.ask(request, signal);
      if (answer.cutOff) throw new ModelError("unavailable", "The model's check was cut off before its end.");
      return parseObjections(answer.text, history, summary);
    } catch (error) {
      if (!(error instanceof ModelError) || error.kind !== "overflow" || overflows === MAX_OVERFLOWS) throw error;
      signal.throwIfAborted();
      window = Math.min(error.window ?? window, (request.system.length + request.user.length) / 5);
    }
  }
}

/** Throws a `ModelError` if the answer is no list of objections, since that must not count as "nothing found". */
export function parseObjections(answer: string, history: readonly Entry[], summary: string): Objection[] {
  const { sentences } = parseProse(summary);
  const find = quotationFinder(history);
  return listIn(afterReasoning(answer)).flatMap((item) => {
    if (!isObject(item)) return [];
    const sentence = sentences[Number(item.sentence) - 1]?.text;
    const quote = text(item.quote).replaceAll("&lt;", "<").trim();
    const source = sentence && quote.length >= MIN_QUOTE ? find(quote) : undefined;
    return sentence && source ? [{ sentence, quote, reason: oneLine(text(item.reason), 300), source }] : [];
  });
}

/** The JSON list in an answer, whatever was written before and after it. */
function listIn(answer: string): unknown[] {
  const start = answer.search(/\[\s*[{\]]/);
  for (let end = answer.lastIndexOf("]"); start >= 0 && end > start; end = answer.lastIndexOf("]", end - 1)) {
    try {
      return JSON.parse(answer.slice(start, end + 1));
    } catch {
      // This bracket belongs to a remark after the list, so an earlier one is tried.
    }
  }
  throw new ModelError("unavailable", "The model did not answer with a list of objections, so nothing was checked.");
}

/** Finds the newest message that holds a quotation's words in their order. An ellipsis may stand for a gap. */
function quotationFinder(history: readonly Entry[]): (quote: string) => Source | undefined {
  const wordsIn = cached(({ content, typed, question, approvedPlan, toolCalls = [] }: Entry) =>
    flatten([content, typed, question, approvedPlan, ...toolCalls.map(callText)].join("\n")),
  );
  return (quote) => {
    const wanted = quote
      .split(/\.{3}|…/)
      .map(flatten)
      .filter((part) => part.trim());
    const entry = history.findLast((each) => !each.isPrefix && wanted.every((it) => wordsIn(each).includes(it)));
    return entry && wanted.length ? sourceIn(history, entry) : undefined;
  };
}

/** Adds a doubt for each objection whose sentence is still in the summary, and has no finding yet. */
export function withObjections(judgement: Judgement, summary: string, objections: readonly Objection[]): Judgement {
  if (!objections.length) return judgement;
  const prose = parseProse(summary);
  const doubts = prose.sentences.flatMap((sentence): Finding[] => {
    const objection = objections.find((each) => each.sentence === sentence.text);
    const { start, end } = sentence;
    if (!objection || judgement.findings.some(({ drop }) => drop && drop.start <= start && end <= drop.end)) return [];
    const { quote, reason, source } = objection;
    const why = `A model objects${reason ? `: ${reason}` : "."}`;
    return [sentenceFinding({ check: "second-opinion", why }, sentence, prose, { text: quote, source })];
  });
  const isLoss = ({ check }: Finding) => check === "missing-fact";
  const findings = [...judgement.findings.filter((it) => !isLoss(it)), ...doubts, ...judgement.findings.filter(isLoss)];
  return { ...judgement, findings, verdict: verdictOf(findings) };
}
