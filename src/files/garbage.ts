// A commit reads a session three times, and V8 would sooner grow than clear the earlier copies away.
const LARGE = 16 * 2 ** 20;

/** Frees what is no longer used before this many bytes are taken in, if they are many and the process allows it. */
export function makeRoomFor(bytes: number): void {
  if (bytes > LARGE) globalThis.gc?.();
}

/** It sets a flag of V8's, so it is for a process that is ours alone. Only a new context gets the function. */
export async function allowMakingRoom(): Promise<void> {
  const [{ setFlagsFromString }, { runInNewContext }] = await Promise.all([import("node:v8"), import("node:vm")]);
  setFlagsFromString("--expose-gc");
  globalThis.gc ??= runInNewContext("globalThis.gc");
}
