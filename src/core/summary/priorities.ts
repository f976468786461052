// The order in which words give way when not all of them fit.
import type { FactKind } from "../facts/fact.ts";
import { countEach, groupBy } from "../lists.ts";
import { isLegend } from "../record/legend.ts";
import { namesIn } from "../text/paths.ts";
import { stem, wordsOf } from "../text/words.ts";
import type { Candidates } from "./candidates.ts";
import type { Spoken } from "./conversation.ts";
import { type Candidate, FRAME, interleave, measureOffer, type Offer, offerWhole } from "./selection.ts";
import type { Needed } from "./standing.ts";

/** Of the room, how much each kind of must-keep fact gets relative to the others. */
const SHARES: Partial<Record<FactKind, number>> = { note: 100, supplied: 100, words: 6, task: 3 };
/** So many parts from the ends of a long text come before any other text is made whole. */
const ENDS = 8;

/** Pins whole; the start of as many other facts as fit; then their ends; then each of them whole, the shortest first. */
export function rankNeeded(all: readonly Needed[]): Offer[] {
  const goal = all.find(({ fact }) => fact.kind === "words");
  const ranked = [...groupBy(all.toReversed(), ({ fact }) => fact.kind).values()]
    .flatMap((newestFirst) =>
      newestFirst.map((needed, age) => {
        const { fact } = needed;
        // A bare "ok" says least.
        const isBare = fact.kind === "words" && age > 0 && /^[ -~]{0,12}$/.test(fact.text);
        const leads = needed === goal || isLegend(fact);
        return { needed, rank: leads ? 0.1 : (age + 1) / (SHARES[fact.kind] ?? 1) + (isBare ? all.length : 0) };
      }),
    )
    .sort((a, b) => a.rank - b.rank)
    .map(({ needed }) => needed);
  const pins = all.filter(({ fact }) => fact.kind === "pin");
  const rounds = Array.from({ length: ENDS }, (_, round) =>
    ranked.flatMap((needed) => offerFromEnds(needed).slice(round, round + 1)),
  );
  return [...pins, ...rounds.flat(), ...ranked.toSorted((a, b) => measureOffer(a) - measureOffer(b))];
}

/** The parts one by one, from both ends inwards, since instructions usually stand at the ends. */
export function offerFromEnds({ candidate, parts }: Offer, most = ENDS): Offer[] {
  return Array.from({ length: Math.min(most, parts.length) }, (_, step) => {
    const index = step % 2 ? parts.length - (step + 1) / 2 : step / 2;
    return { candidate, parts: parts.slice(index, index + 1) };
  });
}

const offerEach = (candidate: Candidate): Offer[] => candidate.parts.map((_, index) => ({ candidate, parts: [index] }));

/** Texts in titled sections, newest first. Each section's start comes before any section's end, and newer texts get more. */
export function rankDocuments(candidates: readonly Candidate[]): Offer[] {
  const ranked = candidates.flatMap((candidate, age) => {
    let depth = 0;
    return offerEach(candidate).map((offer, index) => {
      depth = /^(?:#{1,3} |\d{1,2}\. |\*\*)/m.test(candidate.parts[index] ?? "") ? 0 : depth + 1;
      const isEnd = index === 0 || index === candidate.parts.length - 1;
      return { offer, rank: (isEnd ? 1 : 2 + depth + index / 4) * (1 + age) };
    });
  });
  return ranked.sort((a, b) => a.rank - b.rank).map(({ offer }) => offer);
}

/** How many times the room is read, newest first, when blocks are ranked. */
const REACH = 12;
/** What a name in the code is worth, against one for any other word. */
const NAME_WORTH = 4;

/** The replies that speak of the focus, the last one, those that a short answer depends on; then the rest. */
export function rankReplies({ replies, prompts, focus }: Candidates, room: number): Offer[] {
  let reach = REACH * room;
  const tooOld = replies.findLastIndex(({ said }) => {
    reach -= Math.min(said.text.length, room);
    return reach < 0;
  });
  const recent = replies.slice(tooOld + 1);
  const answered = new Set(prompts.map(({ said }) => said.answers));
  const fits = (share: number) => (offer: Offer) => measureOffer(offer) < share * room;
  const last = replies.slice(-1).flatMap((reply) => [offerWhole(reply), ...offerEach(reply).reverse()]);
  const needed = replies.filter(({ said }) => answered.has(said)).reverse();
  return [
    ...interleave([1, rankFocused(replies, focus)], [1, [...last.filter(fits(0.5)), ...needed.map(offerWhole)]]),
    ...interleave([1, recent.toReversed().map(offerWhole).filter(fits(0.25))], [3, rankBlocks(recent)]),
  ];
}

/** The replies with the focus's rarest words first: whole, or else the blocks that have them. */
function rankFocused(replies: readonly Spoken[], focus: string): Offer[] {
  const terms = [...new Set(wordsOf(focus).map(stem))];
  const termsIn = (text: string) => terms.filter((term) => text.toLowerCase().includes(term));
  const found = replies
    .map((reply) => ({ reply, terms: termsIn(reply.said.text) }))
    .filter((each) => each.terms.length);
  const counts = countEach(found.flatMap((each) => each.terms));
  const worth = (held: string[]) => held.reduce((sum, term) => sum + 1 / (counts.get(term) ?? 1), 0);
  return found
    .reverse()
    .sort((a, b) => worth(b.terms) - worth(a.terms))
    .flatMap(({ reply }) => [
      offerWhole(reply),
      ...offerEach(reply).filter((_, index) => termsIn(reply.parts[index] ?? "").length),
    ]);
}

/** The older a block is, and the less it holds that is said nowhere else, the later it comes. */
function rankBlocks(replies: readonly Spoken[]): Offer[] {
  const offers = replies.flatMap(offerEach);
  const terms = replies
    .flatMap(({ parts }) => parts)
    .map((text) => [...new Set(wordsOf(text)), ...namesIn(text).map((name) => ` ${name}`)]);
  const counts = countEach(terms.flat());
  const worth = (term: string) => (term.startsWith(" ") ? NAME_WORTH : 1) / (counts.get(term) ?? 1);
  const ranked = offers.map((offer, index) => {
    const news = (terms[index] ?? []).reduce((sum, term) => sum + worth(term), 0);
    return { offer, rank: (news / (measureOffer(offer) + FRAME)) * (1 + index / offers.length) };
  });
  return ranked.sort((a, b) => b.rank - a.rank).map(({ offer }) => offer);
}
