// Runs work with a model under one time limit, and waits out a rate limit or a short outage within it.
import { setTimeout as sleep } from "node:timers/promises";
import pRetry from "p-retry";
import { plural } from "../format.ts";
import { type Model, ModelError } from "./model.ts";

export interface ModelLimits {
  signal?: AbortSignal;
  /** For all requests together. */
  timeLimitMs?: number;
  onProgress?(message: string): void;
}

export class TimeLimitError extends ModelError {}

const TIME_LIMIT_MS = 10 * 60_000;
/** A timer set for longer fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;
const FIRST_PAUSE_MS = 500;

/** Rejects with a `TimeLimitError` at the limit, and with the signal's reason on a cancel. */
export async function runWithModel<Result>(
  model: Model,
  { signal: cancel, timeLimitMs = TIME_LIMIT_MS, onProgress }: ModelLimits,
  work: (model: Model, signal: AbortSignal, report: (message: string) => void) => Promise<Result>,
): Promise<Result> {
  cancel?.throwIfAborted();
  const deadline = Date.now() + timeLimitMs;
  const limit = new AbortController();
  const late = `The model did not finish within the time limit of ${plural(timeLimitMs / 1000, "second")}.`;
  const timer = setTimeout(
    () => limit.abort(new TimeLimitError("unavailable", late)),
    Math.min(timeLimitMs, LONGEST_TIMER_MS),
  );
  const signal = AbortSignal.any(cancel ? [cancel, limit.signal] : [limit.signal]);
  const report = (message: string) => signal.aborted || onProgress?.(message);
  const ask: Model["ask"] = (request) =>
    pRetry(() => model.ask(request, signal), {
      signal,
      retries: Infinity,
      minTimeout: FIRST_PAUSE_MS,
      async shouldRetry({ error, retriesConsumed }) {
        if (!(error instanceof ModelError) || retriesConsumed >= (error.retry?.retries ?? 0)) return false;
        const pauseMs = FIRST_PAUSE_MS * 2 ** retriesConsumed;
        const waitMs = Math.max(pauseMs, 1000 * (error.retry?.waitSeconds ?? 0));
        const wait = plural(Math.ceil(waitMs / 1000), "second");
        if (Date.now() + waitMs >= deadline) {
          throw new ModelError("unavailable", `${error.message} A wait of ${wait} would pass the time limit.`);
        }
        report(`Waiting ${wait} to ask again. ${error.message}`);
        return sleep(waitMs - pauseMs, true, { signal });
      },
    });
  // Raced against the work, so that a model which ignores its signal cannot hold anyone up.
  const stopped = new Promise<never>((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
  return Promise.race([stopped, work({ ...model, ask }, signal, report)]).finally(() => clearTimeout(timer));
}
