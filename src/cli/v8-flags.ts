// Sets flags of V8's, which only a process that is ours alone may do.
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

/**
 * For a command that reads a great many records and then ends. V8 would compile the readers with all that they call,
 * and again for each new shape of record, which takes longer than so short a run gains by it.
 */
export const tuneForShortRun = (): void => setFlagsFromString("--no-turbo-inlining");

/** For the commands that write, and so read a session several times. */
export function saveMemory(): void {
  // For `makeRoomFor`. Only a new context gets the function.
  setFlagsFromString("--expose-gc");
  globalThis.gc ??= runInNewContext("globalThis.gc");
  // What a reader keeps it keeps to the end, so a larger space for young objects takes much memory and saves little time.
  setFlagsFromString("--semi-space-growth-factor=1");
}
