// Asks a model which sentences the history contradicts, and keeps the objections whose quotations are real.
import type { FactSource } from "../facts/fact.ts";
import { oneLine, plural } from "../format.ts";
import { object, text } from "../json.ts";
import { cached } from "../memo.ts";
import type { Entry } from "../session/message.ts";
import { type Model, ModelError } from "../summarize/model.ts";
import { type ModelLimits, runWithModel } from "../summarize/retry.ts";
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
  source: FactSource;
}

export interface Opinion {
  objections: Objection[];
  /** Objections whose quotation is not in the history. They are no doubts, but the model did not agree either. */
  unverified: Pick<Objection, "sentence" | "reason">[];
}

export interface OpinionOptions extends ModelLimits {
  model: Model;
  /** The part of the context that is being compacted. Nothing else may be sent. */
  compacted: readonly Entry[];
  /** The whole history, in which a quotation's turn is counted. */
  history: readonly Entry[];
  summary: string;
}

const MAX_OVERFLOWS = 4;
/** Fewer characters than this can be found in any history. */
const MIN_QUOTE = 6;

/** Rejects with a `ModelError` if the model gives no usable answer in time, and with the signal's reason on a cancel. */
export const askForOpinion = (options: OpinionOptions): Promise<Opinion> =>
  runWithModel(options.model, options, (model, signal) => ask({ ...options, model }, signal));

async function ask({ model, compacted, history, summary }: OpinionOptions, signal: AbortSignal): Promise<Opinion> {
  if (!parseProse(summary).sentences.length) return { objections: [], unverified: [] };
  const shown = model.mask ? await model.mask(compacted, history) : compacted;
  for (let window = model.window, overflows = 0; ; overflows++) {
    signal.throwIfAborted();
    const request = secondOpinionRequest(shown, summary, window);
    try {
      const answer = await model.ask(request, signal);
      if (answer.cutOff) throw new ModelError("unavailable", "The model's check was cut off before its end.");
      return parseOpinion(answer.text, shown, summary, history);
    } catch (error) {
      if (!(error instanceof ModelError) || error.kind !== "overflow" || overflows === MAX_OVERFLOWS) throw error;
      window = Math.min(error.window ?? window, (request.system.length + request.user.length) / 5);
    }
  }
}

/** Throws a `ModelError` if the answer is no list of objections, since that must not count as "nothing found". */
export function parseOpinion(answer: string, shown: readonly Entry[], summary: string, history = shown): Opinion {
  const { sentences } = parseProse(summary);
  const find = quotationFinder(shown);
  const opinion: Opinion = { objections: [], unverified: [] };
  for (const item of findList(afterReasoning(answer)).map(object)) {
    const sentence = sentences[Number(item.sentence) - 1]?.text ?? "";
    const quote = text(item.quote).replaceAll("&lt;", "<").trim();
    const reason = oneLine(text(item.reason), 300);
    const found = sentence && quote.length >= MIN_QUOTE ? find(quote) : undefined;
    const entry = found && (history.findLast(({ id }) => id === found.id) ?? found);
    if (entry) opinion.objections.push({ sentence, quote, reason, source: sourceIn(history, entry) });
    else opinion.unverified.push({ sentence, reason });
  }
  return opinion;
}

/** What the person is told beside the doubts, if anything. `name` is the model's. */
export function describeOpinion({ objections, unverified }: Opinion, name: string): string | undefined {
  if (!unverified.length) return objections.length ? undefined : `${name} found nothing that the history contradicts.`;
  const listed = unverified.map(
    ({ sentence, reason }) => `${sentence && `“${oneLine(sentence, 160)}” `}${reason && `(${reason})`}`,
  );
  const count = plural(unverified.length, objections.length ? "more objection" : "objection");
  return `${name} raised ${count} that could not be verified, as the history does not hold the words that it quoted. Check for yourself: ${listed.join(" ").trim() || "it named no sentence."}`;
}

/** The JSON list in an answer, whatever was written before and after it. */
function findList(answer: string): unknown[] {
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
function quotationFinder(history: readonly Entry[]): (quote: string) => Entry | undefined {
  const wordsIn = cached(({ content, typed, question, approvedPlan, toolCalls = [] }: Entry) =>
    flatten([content, typed, question, approvedPlan, ...toolCalls.map(callText)].join("\n")),
  );
  return (quote) => {
    const wanted = quote
      .split(/\.{3}|…/)
      .map(flatten)
      .filter((part) => part.trim());
    const entry = history.findLast((each) => !each.isPrefix && wanted.every((it) => wordsIn(each).includes(it)));
    return wanted.length ? entry : undefined;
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
