// The sizes of a past compaction, and what it has saved.
import { formatTokens, plural } from "../format.ts";
import { type Calibration, estimate, measure } from "../session/gauge.ts";
import type { Compaction, Transcript } from "../session/transcript.ts";

export interface Savings {
  /** The gauge just before and just after. */
  tokensBefore: number;
  tokensAfter: number;
  /** From then until the next compaction or an undo. */
  requests: number;
  /** An estimate: the difference, for each of those requests. */
  tokensNotSent: number;
  /** How long the agent took over it, where it records that. */
  durationMs?: number;
}

export function measureCompaction(transcript: Transcript, compaction: Compaction, calibration: Calibration): Savings {
  const { stretches, compactions } = transcript;
  // Every stretch but the first begins with a compaction or an undo.
  const stretch = stretches.slice(1).filter(({ mark }) => !mark?.undoes)[compactions.indexOf(compaction)];
  const earlier = stretches.slice(0, stretch ? stretches.indexOf(stretch) : 0);
  const tokensBefore = measure({ context: compaction.before, stretches: earlier }, calibration).tokens;
  const [first] = stretch?.samples ?? [];
  const recorded = first && Math.max(0, first.recorded - (first.estimated - (stretch?.size ?? 0)));
  const tokensAfter = compaction.mark?.tokens ?? recorded ?? estimate(compaction.after, calibration);
  const requests = stretch?.samples.length ?? 0;
  const tokensNotSent = Math.max(0, tokensBefore - tokensAfter) * requests;
  return { tokensBefore, tokensAfter, requests, tokensNotSent, durationMs: compaction.durationMs };
}

/** A phrase for each figure that there is. */
export function listSavings({ tokensBefore, tokensAfter, requests, tokensNotSent, durationMs }: Savings): string[] {
  return [
    `${formatTokens(tokensBefore)} → ${formatTokens(tokensAfter)} tokens`,
    durationMs && `took ${Math.max(1, Math.round(durationMs / 1000))} s`,
    tokensNotSent && `an estimated ${formatTokens(tokensNotSent)} tokens not sent in ${plural(requests, "request")}`,
  ].flatMap((phrase) => phrase || []);
}

export const describeSavings = (savings: Savings): string => listSavings(savings).join(", ");
