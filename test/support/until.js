import { setTimeout as sleep } from "node:timers/promises";

/** Polls until `check` gives something truthy, and gives that. `what` completes "Timed out waiting for". */
export async function until(what, check, timeoutMs = 60_000) {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    const value = await check();
    if (value) return value;
    if (Date.now() > deadline) throw new Error(`Timed out waiting for ${what}`);
    await sleep(100);
  }
}
