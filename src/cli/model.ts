// The model that the options name, as a writer or as a judge.
import { InputError } from "../core/errors.ts";
import type { Model } from "../core/summarize/model.ts";
import { type ModelChoice, modelFor } from "../engine/compact.ts";
import type { Flags } from "./options.ts";

export function modelChoice(flags: Flags): ModelChoice | undefined {
  const { summarizer: kind = "offline", model, baseUrl, modelWindow: window } = flags;
  if (kind !== "offline" && flags.summaryFile && !flags.judge) {
    throw new InputError("Give --summary-file or --summarizer, not both, unless the summariser is there to --judge.");
  }
  if (kind === "offline" && flags.judge) throw new InputError("--judge needs --summarizer openai or claude.");
  if (kind === "claude") return { kind, model };
  if (kind === "offline") {
    if (model || baseUrl) throw new InputError("--model and --base-url need --summarizer openai or claude.");
    return undefined;
  }
  if (!model) throw new InputError("--summarizer openai needs --model.");
  if (baseUrl !== undefined && !(/^https?:\/\//.test(baseUrl) && URL.canParse(baseUrl))) {
    throw new InputError(`--base-url takes an address that starts with http:// or https://, not "${baseUrl}".`);
  }
  return { kind, model, window, baseUrl: baseUrl ?? "https://api.openai.com/v1", apiKey: process.env.OPENAI_API_KEY };
}

/** Ctrl+C cancels the model's work rather than the command, which can then say that nothing was written. */
export async function withModel<Result>(
  choice: ModelChoice,
  flags: Flags,
  work: (asking: { model: Model; signal: AbortSignal; timeLimitMs?: number }) => Promise<Result>,
): Promise<Result> {
  const seconds = flags.timeout;
  const model = await modelFor(choice);
  const interrupt = new AbortController();
  const abort = () => interrupt.abort(new InputError("It was cancelled."));
  process.once("SIGINT", abort);
  try {
    return await work({ model, signal: interrupt.signal, timeLimitMs: seconds && seconds * 1000 });
  } finally {
    process.off("SIGINT", abort);
  }
}

/** The finding for a model that gave no summary or no opinion. */
export const modelFailure = (message: string) => ({ check: "summarizer", severity: "error" as const, message });
