import { type Entry, sumTokens } from "./message.ts";
import type { Transcript } from "./transcript.ts";

/** How our sizes translate into the agent's tokens: prompt ≈ prefix + scale × size. */
export interface Calibration {
  scale: number;
  prefix: number;
}

export interface Fill {
  tokens: number;
  /** The prompt size of the newest reply since the last compaction. Without one, `tokens` is an estimate. */
  recordedTokens: number | null;
}

/** Below this much growth, per-message overhead and rounding would decide the ratio. */
const MIN_EVIDENCE = 500;
/** A first prompt this much larger than its messages holds history that the file lacks. */
const MAX_PREFIX = 90_000;

/** `usualPrefix` is the agent's typical one, used when the session gives no evidence. */
export function calibrate({ stretches, partial }: Transcript, usualPrefix: number): Calibration {
  let recorded = 0;
  let estimated = 0;
  for (const { samples } of stretches) {
    samples.forEach((sample, index) => {
      const previous = samples[index - 1];
      // The prompt shrinks when an agent drops old output or reasoning, which says nothing of the ratio.
      if (!previous || sample.recorded <= previous.recorded || sample.estimated <= previous.estimated) return;
      recorded += sample.recorded - previous.recorded;
      estimated += sample.estimated - previous.estimated;
    });
  }
  const scale = estimated < MIN_EVIDENCE ? 1 : Math.min(3, Math.max(0.5, recorded / estimated));

  // The first reply of a stretch has the fewest messages to misjudge, and the newest is the best guide.
  const prefixes = stretches
    .slice(partial ? 1 : 0)
    .filter(({ mark }) => !mark?.undoes)
    .flatMap(({ samples, reported }) => samples[0] ?? reported ?? [])
    .map((first) => Math.max(0, first.recorded - first.estimated * scale));
  return { scale, prefix: Math.round(prefixes.findLast((prefix) => prefix < MAX_PREFIX) ?? usualPrefix) };
}

export const estimate = (context: readonly Entry[], { scale, prefix }: Calibration): number =>
  Math.round(prefix + scale * sumTokens(context));

/**
 * Counts on from the newest reply, or else from the agent's estimate, or our own record's. What came since is not scaled, because the
 * scale depends on how much of the session was read, and every reader must arrive at the same figure.
 */
export function measure(
  { context, stretches }: Pick<Transcript, "context" | "stretches">,
  calibration: Calibration,
): Fill {
  const { samples = [], reported, mark, size = 0 } = stretches.at(-1) ?? {};
  const sample = samples.at(-1);
  const basis = sample ?? reported;
  const known = basis ? basis.recorded - basis.estimated : mark?.tokens ? mark.tokens - size : undefined;
  const tokens = known === undefined ? estimate(context, calibration) : Math.max(0, known + sumTokens(context));
  return { tokens, recordedTokens: sample?.recorded ?? null };
}

/** The newest prompt size that the agent recorded, even if a compaction came after it. 0 if there is none. */
export const lastRecorded = ({ stretches }: Transcript): number =>
  stretches.findLast(({ samples }) => samples.length)?.samples.at(-1)?.recorded ?? 0;

/** The fill above which a fold is due. `compactsAt` is where the agent would compact by itself. */
export const duePoint = (window: number, threshold: number, compactsAt: number | null): number =>
  Math.min(threshold * window, 0.9 * (compactsAt ?? Number.POSITIVE_INFINITY));

/** Where a window's size can come from, most trusted first, as it is put to the person. */
export const WINDOW_SOURCES = {
  setting: "from your setting",
  session: "reported by the session",
  "agent-settings": "from the agent's settings",
  catalogue: "from the model's name",
  default: "a default, since the model's window is not known",
};

export type WindowSource = keyof typeof WINDOW_SOURCES;
