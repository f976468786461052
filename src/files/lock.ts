// One lock for each key, shared by every Foldcheck process of the user.
import { rm, stat } from "node:fs/promises";
import pRetry from "p-retry";
import { InputError } from "../core/errors.ts";
import { foldcheckHome } from "./paths.ts";
import { digest, isUnwritable, makePrivateFolder } from "./store.ts";

const STALE_MS = 6000;

/**
 * Runs `work` while no other Foldcheck process works on the same key. A dead process's lock expires, and `lost`
 * aborts if that happens to this one. Where $FOLDCHECK_HOME cannot be written, `work` runs with no lock: it can store
 * nothing there either, and an undo has to stay possible.
 */
export async function withLock<Result>(key: string, work: (lost: AbortSignal) => Promise<Result>): Promise<Result> {
  const loss = new AbortController();
  const onLoss = () => loss.abort(new InputError("Another Foldcheck process took over this session. Try again."));
  const release = await acquire(foldcheckHome("locks", digest(key)), onLoss).catch((error) => {
    if (!isUnwritable(error)) throw error;
  });
  try {
    return await work(loss.signal);
  } finally {
    // A lock that cannot be removed expires.
    await release?.().catch(() => {});
  }
}

async function acquire(path: string, onCompromised: () => void): Promise<() => Promise<void>> {
  const { lock } = (await import("proper-lockfile")).default;
  await makePrivateFolder(foldcheckHome("locks"));
  return pRetry(() => lock(path, { realpath: false, stale: STALE_MS, onCompromised }), {
    ...{ retries: Infinity, factor: 1, minTimeout: 50, maxRetryTime: 5 * STALE_MS },
    shouldRetry: ({ error }) => (error as NodeJS.ErrnoException).code === "ELOCKED",
    async onFailedAttempt() {
      // A living holder keeps dating its lock to the present, so one from the future was left before a clock change.
      const held = await stat(`${path}.lock`).catch(() => undefined);
      if (held && held.mtimeMs > Date.now() + STALE_MS) await rm(`${path}.lock`, { recursive: true, force: true });
    },
  });
}
