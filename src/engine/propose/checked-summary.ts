// Turns prose, from whichever author, into a whole summary with its verdict.
import { prepareStrike, withoutStruck } from "../../core/facts/strike.ts";
import type { Judgement } from "../../core/gate/judgement.ts";
import { CHARS_PER_TOKEN } from "../../core/session/message.ts";
import { computeBudget } from "../../core/summary/budget.ts";
import { composeSummary } from "../../core/summary/compose.ts";
import { type Edits, type Item, NO_EDITS } from "../../core/summary/item.ts";
import { listOpenings } from "../../core/summary/openings.ts";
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
  /** The agent's own compaction runs too, and puts back some of the instructions in force. */
  isAgentRestoring?: boolean;
}

export interface DraftInput extends GateInput {
  /** Without it, the default budget depends on the size of the history alone. */
  window?: number;
  /** For a summary that goes to another provider. */
  mask?(text: string): string;
}

const ADDITION = "The user adds:";

export function draftSummary(input: DraftInput, options: SummaryOptions): DraftedSummary {
  const { edits = NO_EDITS, prose, maxSummaryTokens, focus, footer, isAgentRestoring } = options;
  const { tail, judge, mask = (text) => text } = input;
  const added = edits.prose?.trim();
  const struck = withoutStruck(input.material, edits.struck);
  const kept = new Set(edits.kept);
  const earlierDropped = struck.dropped?.filter((id) => !kept.has(id)) ?? [];
  const dropped = new Set([...earlierDropped, ...edits.dropped.filter((id) => !kept.has(id))]);
  const isRepeated = !!added && struck.notes.includes(added);
  const material = isRepeated ? { ...struck, notes: struck.notes.filter((note) => note !== added) } : struck;
  const strike = prepareStrike([...(material.struck ?? []), ...edits.struck]);
  const budget = computeBudget(input, maxSummaryTokens);

  const draft = (opening: string): DraftedSummary => {
    const { summary, items } = composeSummary({
      ...{ material, tail, budget, kept, dropped, focus, footer, isAgentRestoring },
      prose: added ? `${opening}\n\n${ADDITION}\n${added}` : opening,
      isProseGiven: prose !== undefined || !!added,
      clean: (text) => mask(strike(text)),
    });
    return { summary, items, judgement: judge(summary) };
  };
  // Only the person's own words may stand under that line.
  if (prose !== undefined) return draft(prose.replace(/^\W*the user adds\W*$/gim, "It is added:"));
  // An opening quotes a message, and a greeting or a pasted error does not name the subject.
  const [first = "", ...others] = listOpenings(material, budget.usual * CHARS_PER_TOKEN, dropped);
  return others.reduce((best, opening) => {
    if (!objectsToOpening(best)) return best;
    const next = draft(opening);
    return objectsToOpening(next) ? best : next;
  }, draft(first));
}

function objectsToOpening({ summary, judgement }: CheckedSummary): boolean {
  const addition = summary.indexOf(`\n\n${ADDITION}\n`);
  return judgement.findings.some(
    ({ check, span }) =>
      !["missing-fact", "no-saving", "broken-context"].includes(check) &&
      (addition < 0 || (span?.start ?? 0) < addition),
  );
}
