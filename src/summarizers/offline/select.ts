// Chooses the statements that add the most that is new per character.
import type { Fact } from "../../core/facts/fact.ts";
import { termsOf } from "../../core/facts/terms.ts";
import type { Candidate } from "./candidates.ts";

/** A statement's worth is spread over this many characters more than it has, so that fragments do not win. */
const LENGTH_BIAS = 40;
/** A sentence that opens like this needs the one before it. */
const REFERS_BACK = /^(?:this|that|these|those|it|they|so|but|however|instead|otherwise|which|both)\b/i;

/** Names, paths and numbers are what cannot be guessed again. */
const isSpecific = (term: string): boolean => /[\d_./]|\p{Ll}\p{Lu}|^\p{Lu}{2}/u.test(term);

interface Scored {
  candidate: Candidate;
  /** Indexes into the terms' values. */
  terms: number[];
  weight: number;
  /** Its score when last computed, which can only have fallen since. */
  bound: number;
}

/** The chosen candidates, best first, of about `room` characters. */
export function select(candidates: Candidate[], facts: Fact[], room: number, focus = ""): Candidate[] {
  const { scored, values } = score(candidates, facts, focus);
  const chosen = new Set<Candidate>();
  const leads = new Set<string | undefined>([undefined]);
  const turns = new Set<number>();
  let left = room;
  const costOf = ({ text, lead, reply }: Candidate) =>
    text.length + 2 + (leads.has(lead) ? 0 : (lead?.length ?? 0) + 2) + (turns.has(reply.turn) ? 0 : 11);
  const take = ({ candidate, terms }: Scored) => {
    left -= costOf(candidate);
    chosen.add(candidate);
    leads.add(candidate.lead);
    turns.add(candidate.reply.turn);
    for (const term of terms) values[term] = (values[term] ?? 0) * 0.1;
  };

  // Greedy choice, in passes under a falling threshold instead of a sort after every pick.
  let threshold = Number.POSITIVE_INFINITY;
  for (let pass = 0; pass < 60 && left > 20 && threshold > 0.012; pass++) {
    let best = 0;
    for (let index = scored.length - 1; index >= 0; index--) {
      const item = scored[index];
      if (!item || chosen.has(item.candidate)) continue;
      if (item.bound >= threshold) {
        const { candidate, terms, weight } = item;
        const before = candidate.continues && REFERS_BACK.test(candidate.text) ? scored[index - 1] : undefined;
        const group = before && !chosen.has(before.candidate) ? [before, item] : [item];
        const cost = group.reduce((sum, member) => sum + costOf(member.candidate), 0);
        const gain = terms.reduce((sum, term) => sum + (values[term] ?? 0), 0);
        item.bound = cost > left ? 0 : (weight * gain) / (cost + LENGTH_BIAS);
        if (item.bound >= threshold) group.forEach(take);
      }
      if (!chosen.has(item.candidate)) best = Math.max(best, item.bound);
    }
    threshold = best * 0.88;
  }
  return [...chosen];
}

function score(candidates: Candidate[], facts: Fact[], focus: string): { scored: Scored[]; values: number[] } {
  const indexes = new Map<string, number>();
  const counts: number[] = [];
  const indexOf = (term: string) => {
    const index = indexes.get(term) ?? indexes.size;
    indexes.set(term, index);
    counts[index] = (counts[index] ?? 0) + 1;
    return index;
  };
  const decisions = new Set(facts.filter(({ kind }) => kind === "decision").map(({ text }) => text));
  const wanted = termsOf(focus.toLowerCase()).filter((term) => term.length > 3 || /\P{ASCII}/u.test(term));
  const latest = new Map(candidates.map((candidate) => [candidate.text, candidate]));
  const scored = candidates.map((candidate): Scored => {
    const { text, lead = "" } = candidate;
    const isRepeat = latest.get(text) !== candidate;
    const terms = isRepeat ? [] : [...new Set(termsOf(text))].map(indexOf);
    const inFocus = wanted.filter((term) => `${lead} ${text}`.toLowerCase().includes(term)).length;
    const weight = candidate.weight * (decisions.has(text) ? 1.5 : 1) * (1 + 4 * inFocus);
    return { candidate, terms, weight, bound: Number.POSITIVE_INFINITY };
  });
  const values = [...indexes.keys()].map((term, index) => {
    if (isSpecific(term)) return 2.5;
    // Short and frequent words are grammar. In scripts without spaces a term is two characters.
    const size = /\P{ASCII}/u.test(term) ? 0.5 : Math.min(1, (term.length - 1) / 6);
    return size / (1 + (10 * (counts[index] ?? 0)) / (candidates.length + 20));
  });
  return { scored, values };
}
