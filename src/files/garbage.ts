// A commit reads a session three times, and V8 would sooner grow than clear the earlier copies away.
const LARGE = 16 * 2 ** 20;

/** Frees what is no longer used before this many bytes are taken in, if they are many and the process allows it. */
export function makeRoomFor(bytes: number): void {
  if (bytes > LARGE) globalThis.gc?.();
}
