import type { Source } from "./agent.ts";

const LEAST_STEP = 16 * 2 ** 10;

/** The same read from further back, for a fragment that makes no sense without what came before it. */
export const widened = (source: Source, end: number): Source => ({
  ...source,
  start: Math.max(0, source.start - Math.max(LEAST_STEP, 3 * (end - source.start))),
});
