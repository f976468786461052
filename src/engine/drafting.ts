// Turns prose, from whichever author, into a whole summary with its verdict.
import type { Judgement } from "../core/gate/judgement.ts";
import { composeSummary, summaryBudget } from "../core/summary/compose.ts";
import { offlineProse } from "../summarizers/offline/index.ts";
import type { Grounds } from "./basis.ts";

export interface Draft {
  summary: string;
  judgement: Judgement;
}

export interface DraftOptions {
  /** Absent for the offline summariser's. */
  prose?: string;
  focus?: string;
  maxSummaryTokens?: number | null;
  footer?: string;
}

/** A summary first aims well below the size of what it replaces, and takes more room only to keep more facts. */
const SHARES = [0.6, 0.75, 0.9];

export function draftSummary(grounds: Grounds, { prose, focus, maxSummaryTokens, footer }: DraftOptions): Draft {
  const { material, facts, replacedTokens, judge } = grounds;
  const limit = maxSummaryTokens ?? summaryBudget(replacedTokens);
  const write = prose ?? ((room: number) => offlineProse(material, facts, room, focus));
  const within = (share: number): Draft => {
    const budget = Math.min(limit, Math.floor(share * replacedTokens));
    const summary = composeSummary({ material, facts, budget, footer, prose: write });
    return { summary, judgement: judge(summary) };
  };
  return SHARES.slice(1).reduce(
    (best, share, index) => {
      const hadAllRoom = (SHARES[index] ?? 1) * replacedTokens >= limit;
      if (best.judgement.verdict === "pass" || hadAllRoom) return best;
      const larger = within(share);
      return larger.judgement.verdict === "fail" ? best : larger;
    },
    within(SHARES[0] ?? 1),
  );
}
