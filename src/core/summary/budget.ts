// How large a summary may be. All sizes are in tokens of 3.5 characters.
import type { FoldedHistory } from "../facts/fact.ts";
import { type Entry, sumTokens } from "../session/message.ts";
import { isWrapped } from "../session/wrapper.ts";

export interface Budget {
  /** What the summary keeps to. */
  usual: number;
  /** What it may grow to when the person's words take much of that. */
  extended: number;
  /** What it may grow to rather than lose a must-keep fact. */
  most: number;
  /** How much of the room that the conversation leaves is given to tool traffic. */
  traffic: number;
}

export interface BudgetInput {
  material: FoldedHistory;
  /** The size of what the summary takes out of the context. */
  replacedTokens: number;
  tail?: readonly Entry[];
  window?: number;
}

const SMALLEST = 4000;
const LARGEST = 40_000;
/** Below this, a quarter of the history would hold little more than the record's headings. */
const FRAME = 600;
/** Tool traffic gets this share of what is replaced, within these bounds. */
const TRAFFIC = { share: 0.15, least: 3000, most: 7200 };
/** Of what a tail falls short of this, half goes to the tool traffic. */
const USUAL_TAIL = 6000;

export function computeBudget(
  { material, replacedTokens, tail = [], window }: BudgetInput,
  chosen?: number | null,
): Budget {
  const { history, partial } = material;
  const summaries = history.filter(({ isSummary }) => isSummary);
  const newest = summaries.at(-1);
  const earlier = newest && isWrapped(newest.content) ? Math.min(newest.tokens, replacedTokens) : 0;
  // A fold must save something, but only on what is new: an earlier summary of ours keeps its room.
  const saving = (share: number) => Math.floor(earlier + share * (replacedTokens - earlier)) - 1;
  const freed = tail.length && Math.max(0, USUAL_TAIL - sumTokens(tail)) / 2;
  const within = (usual: number, extended: number, most: number): Budget => ({
    usual: Math.min(usual, saving(0.6)),
    extended: Math.min(extended, saving(0.6)),
    most: Math.min(most, saving(0.9)),
    traffic: Math.min(TRAFFIC.most, Math.max(TRAFFIC.least, saving(TRAFFIC.share))) + freed,
  });
  if (chosen) return within(chosen, chosen, chosen);

  const byWindow = Math.min(LARGEST, Math.max(SMALLEST, Math.round((window ?? Number.POSITIVE_INFINITY) / 10)));
  // A summary whose originals are gone stands for at least four times its size.
  const quarter = (sumTokens(history) - sumTokens(summaries)) / 4 + (partial ? (summaries[0]?.tokens ?? 0) : 0);
  const usual = Math.min(byWindow, Math.max(FRAME, Math.floor(quarter)));
  const held = Math.min(earlier, 2 * byWindow);
  return within(Math.max(usual, held), Math.max(2 * usual, held), Math.max(2 * usual, held, SMALLEST));
}
