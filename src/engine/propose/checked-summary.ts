// Turns prose, from whichever author, into a whole summary with its verdict.
import type { Judgement } from "../../core/gate/judgement.ts";
import { composeSummary, summaryBudget } from "../../core/summary/compose.ts";
import { offlineProse } from "../../summarizers/offline/index.ts";
import type { GateInput } from "./gate-input.ts";

export interface CheckedSummary {
  summary: string;
  judgement: Judgement;
}

export interface SummaryOptions {
  /** Absent for the offline summariser's. */
  prose?: string;
  focus?: string;
  maxSummaryTokens?: number | null;
  footer?: string;
}

/** A summary first aims well below the size of what it replaces, and takes more room only to keep more facts. */
const SHARES = [0.6, 0.75, 0.9];
/** How often the offline summariser chooses again without what the gate objected to. */
const REWRITES = 3;

export function draftSummary(
  input: GateInput,
  { prose, focus, maxSummaryTokens, footer }: SummaryOptions,
): CheckedSummary {
  const { material, facts, replacedTokens, judge } = input;
  const limit = maxSummaryTokens ?? summaryBudget(replacedTokens);
  const without: string[] = [];
  const write = prose ?? ((room: number) => offlineProse(material, facts, room, { focus, without }));
  const within = (budget: number, rewrites: number): CheckedSummary => {
    // Session text can hold half of a surrogate pair, which model APIs reject.
    const summary = composeSummary({ material, facts, budget, footer, prose: write }).replace(
      /\p{Surrogate}/gu,
      "\ufffd",
    );
    const judgement = judge(summary);
    // The agent's own words can be stale, as "the tests pass" is once they have failed again.
    const objections = judgement.findings.flatMap(({ severity, span }) =>
      severity === "error" && span && span.end > span.start ? summary.slice(span.start, span.end) : [],
    );
    if (!rewrites || !objections.length) return { summary, judgement };
    without.push(...objections);
    return within(budget, rewrites - 1);
  };

  const budgets = new Set(SHARES.map((share) => Math.min(limit, Math.floor(share * replacedTokens))));
  const [first = limit, ...larger] = budgets;
  const rewrites = prose === undefined ? REWRITES : 0;
  return larger.reduce(
    (best, budget) => {
      if (best.judgement.verdict === "pass") return best;
      const next = within(budget, rewrites);
      return next.judgement.verdict === "fail" ? best : next;
    },
    within(first, rewrites),
  );
}
