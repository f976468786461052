// Waits out a rate limit or a short outage, as far as the time limit allows.
import { plural } from "../format.ts";
import { type Model, ModelError, PassingError } from "./model.ts";

/** `deadline` is a time as `Date.now()` gives it. */
export const withPatience = (model: Model, deadline: number, report: (message: string) => void): Model => ({
  window: model.window,
  async ask(request, signal) {
    for (let attempt = 0; ; attempt++) {
      try {
        return await model.ask(request, signal);
      } catch (error) {
        const seconds = error instanceof PassingError ? error.pauses[attempt] : undefined;
        if (!(error instanceof PassingError) || seconds === undefined) throw error;
        const wait = plural(Math.ceil(seconds), "second");
        if (Date.now() + seconds * 1000 >= deadline) {
          throw new ModelError("unavailable", `${error.message} A wait of ${wait} would pass the time limit.`);
        }
        report(`Waiting ${wait} to ask again. ${error.message}`);
        await sleep(seconds * 1000, signal);
        report("Asking the model again");
      }
    }
  },
});

function sleep(ms: number, signal: AbortSignal): Promise<void> {
  signal.throwIfAborted();
  return new Promise((resolve, reject) => {
    const stop = () => {
      clearTimeout(timer);
      reject(signal.reason);
    };
    const timer = setTimeout(() => {
      signal.removeEventListener("abort", stop);
      resolve();
    }, ms);
    signal.addEventListener("abort", stop);
  });
}
