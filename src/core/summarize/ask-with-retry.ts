import { messageOf } from "../errors.ts";
import { type Judgement, rejectsAnswer } from "../gate/judgement.ts";
import type { Entry } from "../session/message.ts";
import { blocksOf, isMachineMade, isToolTraffic } from "./blocks.ts";
import { type Answer, type Model, ModelError } from "./model.ts";
import { type ModelLimits, runWithModel, TimeLimitError } from "./retry.ts";
import { Writer } from "./writer.ts";

export interface SummaryRequest extends ModelLimits {
  model: Model | undefined;
  /** The current context before the cut, an earlier summary included. */
  context: readonly Entry[];
  /** It is not sent, and only shows what to mask. */
  history?: readonly Entry[];
  brief: string;
  focus?: string;
  /** Composes the whole summary around the prose, and gates it. */
  judge: (prose: string) => Judgement;
}

export type SummaryOutcome =
  | { outcome: "summary"; prose: string; judgement: Judgement }
  | { outcome: "stand-aside"; reason: string }
  | { outcome: "cancel"; reason: string; judgement?: Judgement };

const ADVICE = "Try again, choose another model, or use the offline summariser.";

/** Asks a model for a summary that gets through the gate. Never throws. */
export async function askWithRetry(options: SummaryRequest): Promise<SummaryOutcome> {
  const { model, signal } = options;
  const cancelled: SummaryOutcome = { outcome: "cancel", reason: "Summarising was cancelled." };
  if (signal?.aborted) return cancelled;
  if (!model) return { outcome: "stand-aside", reason: "No model is set up. Choose a summariser first." };
  return runWithModel(model, options, (...tools) => askTwice(options, ...tools)).catch((error) =>
    error instanceof TimeLimitError ? { outcome: "cancel", reason: `${error.message} ${ADVICE}` } : cancelled,
  );
}

async function askTwice(
  { context, history, brief, focus, judge }: SummaryRequest,
  model: Model,
  signal: AbortSignal,
  report: (message: string) => void,
): Promise<SummaryOutcome> {
  const writer = new Writer(model, signal, report);
  const faults: string[] = [];
  let judgement: Judgement | undefined;
  try {
    const blocks = blocksOf((await model.mask?.(context, history)) ?? context);
    if (blocks.length === 0) return { outcome: "cancel", reason: "There is no text to summarise before the cut." };
    const talk = blocks.filter((each) => !isToolTraffic(each));
    const canRetry = talk.length < blocks.length && !talk.every(isMachineMade);

    for (const withoutTools of canRetry ? [false, true] : [false]) {
      const answer = await writer.write({ brief, focus, withoutTools }, withoutTools ? talk : blocks);
      signal.throwIfAborted();
      judgement = answer.cutOff ? undefined : judge(answer.text);
      if (judgement && !judgement.findings.some(rejectsAnswer))
        return { outcome: "summary", prose: answer.text, judgement };
      faults.push(`${withoutTools ? "Its second answer" : "The model's answer"} ${describeFault(answer, judgement)}`);
    }
    return { outcome: "cancel", reason: [...faults, ADVICE].join(" "), judgement };
  } catch (error) {
    if (!(error instanceof ModelError)) {
      return { outcome: "cancel", reason: `No summary could be made (${messageOf(error)}). ${ADVICE}` };
    }
    // After a bad answer, standing aside would hand the history to an unchecked summary by the same model.
    if (error.kind === "unavailable" && faults.length === 0) return { outcome: "stand-aside", reason: error.message };
    return { outcome: "cancel", reason: [...faults, error.message].join(" "), judgement };
  }
}

function describeFault({ text, cutOff }: Answer, judgement: Judgement | undefined): string {
  if (cutOff) return "was cut off before its end.";
  if (text === "") return "was empty.";
  const finding = judgement?.findings.find(rejectsAnswer);
  return finding ? `failed the check: ${finding.message.replace(/(?<![.!?…])$/, ".")}` : "failed the check.";
}
