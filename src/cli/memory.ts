// Sets flags of V8's, which only a process that is ours alone may do.

/** For the commands that write, and so read a session several times. */
export async function saveMemory(): Promise<void> {
  const [{ setFlagsFromString }, { runInNewContext }] = await Promise.all([import("node:v8"), import("node:vm")]);
  // For `makeRoomFor`. Only a new context gets the function.
  setFlagsFromString("--expose-gc");
  globalThis.gc ??= runInNewContext("globalThis.gc");
  // What a reader keeps it keeps to the end, so a larger space for young objects takes memory and saves no time.
  setFlagsFromString("--semi-space-growth-factor=1");
}
