import { writeSync } from "node:fs";
import { Worker } from "node:worker_threads";

// The work holds up the main thread, so another one prints the dots, until it is told that the work is over.
const DOTS = `
  const { writeSync } = process.getBuiltinModule("node:fs");
  const { workerData: isOver } = process.getBuiltinModule("node:worker_threads");
  while (Atomics.wait(isOver, 0, 0, 2000) === "timed-out") writeSync(2, ".");`;

/** Names a long step, shows a dot for every two seconds of it, and ends the line with the time that it took. */
export function withProgress(step, work) {
  const start = Date.now();
  const isOver = new Int32Array(new SharedArrayBuffer(4));
  writeSync(2, `${step} ...`);
  // Nothing depends on the dots, so the work goes on if they cannot be printed.
  new Worker(DOTS, { eval: true, workerData: isOver, execArgv: [] }).on("error", () => {}).unref();
  try {
    return work();
  } finally {
    Atomics.store(isOver, 0, 1);
    Atomics.notify(isOver, 0);
    writeSync(2, ` ${Math.round((Date.now() - start) / 1000)} s\n`);
  }
}
