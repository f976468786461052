import { messageOf } from "../errors.ts";
import { plural } from "../format.ts";
import { type Judgement, rejectsAnswer } from "../gate/judgement.ts";
import type { Entry } from "../session/message.ts";
import { blocksOf, isMachineMade, isToolTraffic } from "./blocks.ts";
import { type Answer, type Model, ModelError } from "./model.ts";
import { withPatience } from "./patience.ts";
import { Writer } from "./writer.ts";

export interface Climb {
  model: Model | undefined;
  /** The current context before the cut, an earlier summary included. */
  context: readonly Entry[];
  brief: string;
  focus?: string;
  /** Composes the whole summary around the prose, and gates it. */
  judge: (prose: string) => Judgement;
  signal?: AbortSignal;
  /** For all requests together. */
  timeLimitMs?: number;
  onProgress?: (message: string) => void;
}

export type Climbed =
  | { outcome: "summary"; prose: string; judgement: Judgement }
  | { outcome: "stand-aside"; reason: string }
  | { outcome: "cancel"; reason: string; judgement?: Judgement };

const TIME_LIMIT_MS = 10 * 60_000;
/** A timer set for longer fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;
const ADVICE = "Try again, choose another model, or use the offline summariser.";

/** Asks a model for a summary that gets through the gate. Never throws. */
export async function askWithRetry(options: Climb): Promise<Climbed> {
  const { model, signal, timeLimitMs = TIME_LIMIT_MS } = options;
  const cancelled: Climbed = { outcome: "cancel", reason: "Summarising was cancelled." };
  if (signal?.aborted) return cancelled;
  if (!model) return { outcome: "stand-aside", reason: "No model is set up. Choose a summariser first." };

  const work = new AbortController();
  let stop = (_: Climbed) => {};
  // Raced against the work, so that a model which ignores its signal cannot hold anyone up.
  const stopped = new Promise<Climbed>((resolve) => {
    stop = resolve;
  });
  const cancel = () => stop(cancelled);
  const timer = setTimeout(() => stop(timedOut(timeLimitMs)), Math.min(timeLimitMs, LONGEST_TIMER_MS));
  signal?.addEventListener("abort", cancel);
  try {
    return await Promise.race([stopped, askTwice(model, options, work.signal)]);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", cancel);
    work.abort();
  }
}

const timedOut = (limitMs: number): Climbed => ({
  outcome: "cancel",
  reason: `The model did not finish within the time limit of ${plural(limitMs / 1000, "second")}. ${ADVICE}`,
});

async function askTwice(model: Model, options: Climb, signal: AbortSignal): Promise<Climbed> {
  const { context, brief, focus, judge, onProgress, timeLimitMs = TIME_LIMIT_MS } = options;
  const report = (message: string) => signal.aborted || onProgress?.(message);
  const writer = new Writer(withPatience(model, Date.now() + timeLimitMs, report), signal, report);
  const faults: string[] = [];
  let judgement: Judgement | undefined;
  try {
    const blocks = blocksOf(context);
    if (blocks.length === 0) return { outcome: "cancel", reason: "There is no text to summarise before the cut." };
    const talk = blocks.filter((each) => !isToolTraffic(each));
    const canRetry = talk.length < blocks.length && !talk.every(isMachineMade);

    for (const withoutTools of canRetry ? [false, true] : [false]) {
      const answer = await writer.write({ brief, focus, withoutTools }, withoutTools ? talk : blocks);
      signal.throwIfAborted();
      judgement = answer.cutOff ? undefined : judge(answer.text);
      if (judgement && !judgement.findings.some(rejectsAnswer))
        return { outcome: "summary", prose: answer.text, judgement };
      faults.push(`${withoutTools ? "Its second answer" : "The model's answer"} ${faultOf(answer, judgement)}`);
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

function faultOf({ text, cutOff }: Answer, judgement: Judgement | undefined): string {
  if (cutOff) return "was cut off before its end.";
  if (text === "") return "was empty.";
  const finding = judgement?.findings.find(rejectsAnswer);
  return finding ? `failed the check: ${finding.message.replace(/(?<![.!?…])$/, ".")}` : "failed the check.";
}
