import type { Entry } from "../core/session/message.ts";

/**
 * A plug-in's agent takes a change at any moment, so the next reply that it stores may answer a request that had already
 * left. Its prompt's size tells: it is nearer to the size `before` the change than to that `after` it.
 */
export function predatesChange(reply: Entry | undefined, before: number, after: number): boolean {
  const size = reply?.promptTokens;
  return !!size && Math.abs(size - before) < Math.abs(size - after);
}
