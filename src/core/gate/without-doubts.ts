// Mends a summary that nobody is there to look at.
import { isDoubt, type Judgement } from "./judgement.ts";

export interface MendedSummary {
  summary: string;
  judgement: Judgement;
  /** The sentences that were taken out. */
  dropped: string[];
}

/** A text that keeps giving way is not worth mending. */
const MAX_DROPPED = 50;

/** Drops the doubted sentences and judges the rest. Doubts about the whole prose, and errors, stay in the judgement. */
export function withoutDoubts(given: string, judge: (summary: string) => Judgement): MendedSummary {
  let summary = given;
  const dropped: string[] = [];
  // One goes at a time, since what goes with a sentence, such as its heading, depends on what is left around it.
  for (;;) {
    const judgement = judge(summary);
    const { drop, span = drop } = judgement.findings.find((finding) => isDoubt(finding) && finding.drop) ?? {};
    if (!drop || !span || dropped.length === MAX_DROPPED) return { summary, judgement, dropped };
    dropped.push(summary.slice(span.start, span.end));
    summary = summary.slice(0, drop.start) + summary.slice(drop.end);
  }
}
