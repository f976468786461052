// A close paraphrase has most of a sentence's terms, all of its numbers, and its negations on the same things.

import { positionsOf } from "../lists.ts";
import { cached, lazy } from "../memo.ts";
import { sentencesOf } from "../text/sentences.ts";
import type { Span } from "../text/spans.ts";
import { wordsOf } from "../text/words.ts";
import { NEGATION, termsOf } from "./vocabulary.ts";

const CLOSE = 0.7;
const MAX_CANDIDATES = 12;
const CLAUSE_END = /[,;:()"“”，、；—]| (?:but|and|while|because|so|aber|und|mais|pero|но) /;
const NUMBER =
  /\d+(?:[.,]\d+)*|\b(?:zero|two|three|four|five|six|seven|eight|nine|ten|twelve|twenty|thirty|hundred|thousand)\b/gi;

/** Words that turn a rule round without negating it. */
const OPPOSITES: [RegExp, RegExp][] = [
  [
    /<=? ?-?\d|≤|\b(?:at most|max(?:imum)?|under|below|(?:less|fewer) than|up to)\b/i,
    />=? ?-?\d|≥|\b(?:at least|min(?:imum)?|over|above|(?:more|greater) than)\b/i,
  ],
  [/\bbefore\b/i, /\bafter\b/i],
  [/\benabl/i, /\bdisabl/i],
  [/\binclud/i, /\bexclud/i],
];

interface Meaning {
  /** For each pair of opposites: 1 or -1 if it has only one of them, else 0. */
  leanings: number[];
  /** Each term, and whether its clause is negated. */
  terms: Map<string, boolean>;
  /** The first term after each negation. */
  denied: string[];
  numbers: string[];
}

export interface ComparedStatement extends Span {
  meaning(): Meaning;
}

function meaningOf(sentence: string): Meaning {
  const terms = new Map<string, boolean>();
  const denied: string[] = [];
  for (const clause of sentence.split(CLAUSE_END)) {
    const negation = NEGATION.exec(clause);
    for (const term of termsOf(wordsOf(clause))) terms.set(term, terms.get(term) || negation !== null);
    if (negation) denied.push(...termsOf(wordsOf(clause.slice(negation.index + negation[0].length))).slice(0, 1));
  }
  const leanings = OPPOSITES.map(([one, other]) => Number(one.test(sentence)) - Number(other.test(sentence)));
  return { leanings, terms, denied, numbers: sentence.toLowerCase().match(NUMBER) ?? [] };
}

/** Returns a reader of texts that reads each sentence once, since an edit leaves most of them as they were. */
export function statementReader(): (text: string) => ComparedStatement[] {
  const read = cached(meaningOf);
  return (text) =>
    sentencesOf(text).map(({ text: sentence, start, end }) => ({ start, end, meaning: lazy(() => read(sentence)) }));
}

function agrees(fact: Meaning, candidate: Meaning): boolean {
  const shared = [...fact.terms].filter(([term]) => candidate.terms.has(term));
  const inBoth = (term: string) => fact.terms.has(term) && candidate.terms.has(term);
  const [ours, theirs] = [fact.denied.filter(inBoth), candidate.denied.filter(inBoth)];
  return (
    shared.length >= CLOSE * fact.terms.size &&
    fact.leanings.every((leaning, index) => leaning * (candidate.leanings[index] ?? 0) >= 0) &&
    fact.numbers.every((number) => candidate.numbers.includes(number)) &&
    shared.every(([term, negated]) => candidate.terms.get(term) === negated) &&
    (![...fact.terms.values()].includes(true) || shared.some(([, negated]) => negated)) &&
    (!ours.length || !theirs.length || ours.some((term) => theirs.includes(term)))
  );
}

/** Finds where a summary's sentences say what every one of the statements says. */
export function paraphraseFinder(
  sentences: readonly ComparedStatement[],
): (statements: readonly ComparedStatement[]) => Span | undefined {
  const places = positionsOf(sentences.map((sentence) => sentence.meaning().terms.keys()));

  function find(meaning: Meaning): Span | undefined {
    const found = [...meaning.terms.keys()].map((term) => places.get(term)).filter((list) => list !== undefined);
    if (found.length < CLOSE * meaning.terms.size) return undefined;
    const rarest = found.sort((a, b) => a.length - b.length).slice(0, 3);
    const candidates = rarest.flatMap((list) => list.slice(0, MAX_CANDIDATES)).map((index) => sentences[index]);
    return candidates.find((candidate) => candidate && agrees(meaning, candidate.meaning()));
  }

  return (statements) => {
    let first: Span | undefined;
    for (const { meaning } of statements) {
      if (meaning().terms.size === 0) continue;
      const span = find(meaning());
      if (!span) return undefined;
      first ??= span;
    }
    return first;
  };
}
