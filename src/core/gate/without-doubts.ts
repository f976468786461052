// Mends a summary that nobody is there to look at.
import { isDoubt, type Judgement } from "./judgement.ts";

export interface MendedSummary {
  summary: string;
  judgement: Judgement;
  /** The sentences that were taken out. */
  dropped: string[];
}

/** Dropping one sentence can leave another in doubt, but a text that keeps giving way is not worth mending. */
const MAX_ROUNDS = 3;

/** Drops the doubted sentences and judges the rest. Doubts about the whole prose, and errors, stay in the judgement. */
export function withoutDoubts(given: string, judge: (summary: string) => Judgement): MendedSummary {
  let summary = given;
  let judgement = judge(summary);
  const dropped = new Set<string>();
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const drops = judgement.findings.filter(isDoubt).flatMap(({ drop }) => drop ?? []);
    if (!drops.length) break;
    let kept = "";
    let from = 0;
    for (const { start, end } of drops.sort((a, b) => a.start - b.start)) {
      dropped.add(summary.slice(start, end).trim());
      kept += summary.slice(from, Math.max(from, start));
      from = Math.max(from, end);
    }
    summary = kept + summary.slice(from);
    judgement = judge(summary);
  }
  return { summary, judgement, dropped: [...dropped] };
}
