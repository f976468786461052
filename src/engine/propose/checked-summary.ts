// Turns prose, from whichever author, into a whole summary with its verdict.
import type { Judgement } from "../../core/gate/judgement.ts";
import { CHARS_PER_TOKEN } from "../../core/session/message.ts";
import { budgetFor } from "../../core/summary/budget.ts";
import { composeSummary } from "../../core/summary/compose.ts";
import type { Edits, Item } from "../../core/summary/item.ts";
import { openingsFor } from "../../core/summary/openings.ts";
import type { GateInput } from "./gate-input.ts";

export interface CheckedSummary {
  summary: string;
  judgement: Judgement;
}

export interface DraftedSummary extends CheckedSummary {
  /** Each message before the cut, oldest first. */
  items: Item[];
}

export interface SummaryOptions {
  edits?: Edits;
  /** Absent for a computed opening. */
  prose?: string;
  focus?: string;
  maxSummaryTokens?: number | null;
  footer?: string;
}

/** Without a `window`, the default budget depends on the size of the history alone. */
export function draftSummary(
  input: GateInput & { window?: number },
  { edits, prose: given, focus, maxSummaryTokens, footer }: SummaryOptions,
): DraftedSummary {
  const prose = edits?.prose ?? given;
  const { material, facts, judge } = input;
  const budget = budgetFor(input, maxSummaryTokens);
  const isProseGiven = prose !== undefined;
  const draft = (text: string): DraftedSummary => {
    const parts = { material, facts, budget, prose: text, isProseGiven, footer, focus, edits };
    const { summary, items } = composeSummary(parts);
    return { summary, items, judgement: judge(summary) };
  };
  if (isProseGiven) return draft(prose);
  // An opening quotes a message, and a greeting or a pasted error does not name the subject.
  const [first = "", ...others] = openingsFor(material, budget.usual * CHARS_PER_TOKEN);
  return others.reduce((best, opening) => {
    if (!objectsToProse(best.judgement)) return best;
    const next = draft(opening);
    return objectsToProse(next.judgement) ? best : next;
  }, draft(first));
}

const objectsToProse = ({ findings }: Judgement): boolean =>
  findings.some(({ check }) => !["missing-fact", "no-saving", "broken-context"].includes(check));
