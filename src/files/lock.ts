import { lock } from "proper-lockfile";
import { foldcheckHome } from "./paths.ts";
import { digest, makePrivateFolder } from "./store.ts";

// The lock library would make this signal fatal. Left to Node, a file size limit is an error that a write recovers from.
process.on("SIGXFSZ", () => {});

/** Runs `work` while no other Foldcheck process works on the same key. A dead process's lock expires. */
export async function withLock<Result>(key: string, work: () => Promise<Result>): Promise<Result> {
  await makePrivateFolder(foldcheckHome("locks"));
  const release = await lock(foldcheckHome("locks", digest(key)), {
    realpath: false,
    stale: 6000,
    retries: { retries: 600, factor: 1, minTimeout: 50 },
    // Every write checks the file again just before and just after, so losing the lock need not end the process.
    onCompromised: () => {},
  });
  try {
    return await work();
  } finally {
    await release().catch(() => {});
  }
}
