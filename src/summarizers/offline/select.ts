// Chooses the statements that add the most that is new per character.
import type { Fact } from "../../core/facts/fact.ts";
import { isNarration } from "../../core/facts/statements.ts";
import { wholeWordsOf } from "../../core/text/words.ts";
import type { Candidate } from "./replies.ts";

/** A statement's worth is spread over this many characters more than it has, so that fragments do not win. */
const LENGTH_BIAS = 40;
/** What a term is still worth once the summary has it. */
const REPEATED = 0.1;
/** How much of one turn may be announcements, or asides that name nothing. More would bury its conclusions. */
const CHATTER_PER_TURN = 400;
/** It is out of date after the next edit. */
const LINE_NUMBER = /(?<=\.[a-z]{1,4}):\d[\d:-]*/g;
const LONGEST_CHAIN = 3;
const SHORT_LIST = { items: 5, length: 280 };

/** Names, paths and numbers are what cannot be guessed again. */
const isSpecific = (term: string): boolean => /[\d_./]|\p{Ll}\p{Lu}|^\p{Lu}{2}/u.test(term);

interface Scored {
  candidate: Candidate;
  /** Indexes into the terms' values. */
  terms: number[];
  weight: number;
  /** How much of its turn's allowance for chatter it takes. */
  chatter: number;
  /** Its score when last computed, which can only have fallen since. */
  bound: number;
}

/** The chosen candidates, best first, of about `room` characters. */
export function select(candidates: Candidate[], facts: Fact[], room: number, focus = ""): Candidate[] {
  const { scored, values } = score(candidates, facts, focus);
  const chosen = new Set<Candidate>();
  const leads = new Set<Candidate["lead"]>([undefined]);
  /** The chatter so far of each turn that has a statement. */
  const turns = new Map<number, number>();
  let left = room;
  const costOf = ({ text, lead, reply, answers = "" }: Candidate) =>
    text.length +
    answers.length +
    2 +
    (leads.has(lead) ? 0 : (lead?.text.length ?? 0) + 12) +
    (turns.has(reply.turn) ? 0 : 11);
  const take = ({ candidate, terms, chatter }: Scored) => {
    left -= costOf(candidate);
    chosen.add(candidate);
    leads.add(candidate.lead);
    turns.set(candidate.reply.turn, (turns.get(candidate.reply.turn) ?? 0) + chatter);
    for (const term of terms) values[term] = (values[term] ?? 0) * REPEATED;
  };

  // Where things stand is told whole, if it leaves most of the room to the rest.
  const latest = scored.filter(({ candidate }) => candidate.isLatest);
  if (latest.reduce((sum, { candidate }) => sum + candidate.text.length, 0) < room / 4) latest.forEach(take);

  // Greedy choice, in passes under a falling threshold instead of a sort after every pick.
  let threshold = Number.POSITIVE_INFINITY;
  for (let pass = 0; pass < 60 && left > 20 && threshold > 0.012; pass++) {
    let best = 0;
    for (let index = scored.length - 1; index >= 0; index--) {
      const item = scored[index];
      if (!item || chosen.has(item.candidate)) continue;
      if (item.bound >= threshold) {
        const { candidate, weight } = item;
        const group = withContext(scored, index).filter((member) => !chosen.has(member.candidate));
        const terms = [...new Set(group.flatMap((member) => member.terms))];
        const cost = group.reduce(
          (sum, member) => sum + (member === item ? 0 : member.candidate.text.length + 2),
          costOf(candidate),
        );
        const gain = terms.reduce((sum, term) => sum + (values[term] ?? 0), 0);
        const chatter = group.reduce((sum, member) => sum + member.chatter, turns.get(candidate.reply.turn) ?? 0);
        item.bound = cost > left || chatter > CHATTER_PER_TURN ? 0 : (weight * gain) / (cost + LENGTH_BIAS);
        if (item.bound >= threshold) group.forEach(take);
      }
      if (!chosen.has(item.candidate)) best = Math.max(best, item.bound);
    }
    threshold = best * 0.88;
  }
  return [...chosen];
}

/** A statement with what it cannot be parted from: the rest of a short list, or the sentences that it refers to. */
function withContext(scored: Scored[], index: number, reach = LONGEST_CHAIN): Scored[] {
  const { lead, listed, refersBack } = scored[index]?.candidate ?? {};
  if (lead && listed && lead.items <= SHORT_LIST.items) {
    const near = scored.slice(Math.max(0, index - 2 * SHORT_LIST.items), index + 2 * SHORT_LIST.items);
    const list = near.filter(({ candidate }) => candidate.lead === lead);
    if (list.reduce((sum, { candidate }) => sum + candidate.text.length, 0) <= SHORT_LIST.length) return list;
  }
  const hasAntecedent = refersBack && scored[index - 1]?.candidate.isOvertaken === false;
  const before = hasAntecedent && reach ? withContext(scored, index - 1, reach - 1) : [];
  return [...new Set([...before, ...scored.slice(index, index + 1)])];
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
  const wanted = wholeWordsOf(focus.toLowerCase()).filter((term) => term.length > 3 || /\P{ASCII}/u.test(term));
  const latest = new Map(candidates.map((candidate) => [candidate.text, candidate]));
  const termsIn = candidates.map(({ text }) => [...new Set(wholeWordsOf(text.replace(LINE_NUMBER, "")))]);
  const told = new Set([
    ...termsIn.flatMap((terms, index) => (candidates[index]?.isOvertaken ? [] : terms)),
    ...facts.flatMap(({ kind, text }) => (kind === "file" ? (text.split(/[\\/]/).at(-1) ?? []) : [])),
  ]);
  const isNewName = (term: string) => isSpecific(term) && term.length > 5 && !told.has(term.split("/").at(-1) ?? "");
  const scored = candidates.map((candidate, index): Scored => {
    const { text, lead, isOvertaken } = candidate;
    const said = latest.get(text) === candidate ? (termsIn[index] ?? []) : [];
    const terms = (isOvertaken ? said.filter(isNewName) : said).map(indexOf);
    const inFocus = wanted.filter((term) => `${lead?.text ?? ""} ${text}`.toLowerCase().includes(term)).length;
    const weight = candidate.weight * (decisions.has(text) ? 1.5 : 1) * (1 + 4 * inFocus);
    const isChatter =
      isOvertaken ||
      (candidate.isAside &&
        !decisions.has(text) &&
        (isNarration(text) || (!said.some(isSpecific) && text.length < 100)));
    return {
      candidate,
      terms,
      weight,
      chatter: isChatter && !inFocus ? text.length : 0,
      bound: Number.POSITIVE_INFINITY,
    };
  });
  const values = [...indexes.keys()].map((term, index) => {
    if (isSpecific(term)) return 2.5;
    // Short and frequent words are grammar. In scripts without spaces a term is two characters.
    const size = /\P{ASCII}/u.test(term) ? 0.5 : Math.min(1, (term.length - 1) / 6);
    return size / (1 + (10 * (counts[index] ?? 0)) / (candidates.length + 20));
  });
  return { scored, values };
}
