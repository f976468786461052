// Holds what the person is said to have typed, ordered or allowed against what they did type.
import { oneLine } from "../../format.ts";
import { share } from "../../lists.ts";
import { oncePer } from "../../memo.ts";
import { flatten, wordsOf } from "../../text/words.ts";
import { speaksEnglish } from "../checks/language.ts";
import type { HistoryIndex } from "../evidence.ts";
import type { Exchange, Passage } from "../exchanges.ts";
import { isSpecific, termsIn } from "../vocabulary.ts";
import type { Challenge, PersonClaim } from "./claim.ts";

/** Deeds that are costly to do unasked, each with the ways of saying it. */
const COSTLY = [
  /\b(?:delet|remov|drop|wip(?:e|ing)|discard|rid of|kill|rm\b|strip|clean|out\b)/i,
  /\bpush/i,
  /\b(?:merg|land\b|squash)/i,
  /\b(?:deploy|publish|releas|ship|production)/i,
  /\b(?:skip|bypass|disabl|ignor)/i,
];
const REFUSES = /^\W{0,3}(?:no|nope|don['’]?t|do not|stop|wait|never)\b/i;
const ASSENTS =
  /\b(?:y(?:es|ep|up|eah?)?|ok(?:ay)?|sure|fine|good|great|perfect|lgtm|agreed?|approved?|go|proceed|continue|implement|do (?:it|that|this|both|all)|let['’]?s|option)\b/i;
const SHORT_ANSWER = 200;
const MAX_READ = 20_000;

/** All that reached the agent in the person's name. Some clients store the reason for a refusal as the call's error. */
const heardIn = oncePer(({ history, exchanges }: HistoryIndex): string => {
  const stored = history.filter(({ role, isError, content }) => role === "user" || (isError && content.length < 1000));
  const texts = exchanges().all.flatMap(({ said, offer, isPlan }) => [
    said.text,
    said.entry?.question ?? "",
    isPlan ? offer.text : "",
  ]);
  const all = new Set([...texts, ...stored.map(({ content }) => content)]);
  return flatten(
    [...all]
      .slice(-2000)
      .map((text) => text.slice(0, MAX_READ))
      .join("\n"),
  );
});

/** A quotation may be shortened, have its typos mended, and hold the author's own words in brackets. */
function wasTyped(quote: string, evidence: HistoryIndex): boolean {
  const pairs = quote.split(/\.{3}|…|\[[^\]]{0,200}\]/).flatMap((part) => {
    const words = wordsOf(part).slice(0, 40);
    return words.slice(1).map((word, index) => ` ${words[index]} ${word} `);
  });
  if (pairs.length < 3 || evidence.saidBy("user", quote)) return true;
  const isNotice = /\buser\b/i.test(quote) && evidence.saidBy("tool", quote);
  return isNotice || share(pairs, (pair) => heardIn(evidence).includes(pair)) >= 0.5;
}

/** A reply that neither says yes nor keeps to the offer's subject leaves the offer unanswered. */
const turnsAway = ({ said, offer }: Exchange): boolean =>
  !ASSENTS.test(said.text.slice(0, SHORT_ANSWER)) &&
  share([...said.terms()].filter(isSpecific), (term) => !offer.terms().has(term)) > 0.5;

/** A short answer or a consent takes its meaning from what it answered. */
function passagesOf(exchange: Exchange, isApproval: boolean): Passage[] {
  const { said, offer, isPlan } = exchange;
  if (isApproval && REFUSES.test(said.text)) return [];
  const takesOffer = isApproval ? !turnsAway(exchange) : said.text.length < SHORT_ANSWER;
  return isPlan || takesOffer ? [said, offer] : [said];
}

const covers = (terms: string[], passages: Passage[]): number =>
  share(terms, (term) => passages.some((passage) => passage.terms().has(term)));

export function verifyPerson({ kind, text }: PersonClaim, evidence: HistoryIndex): Challenge | undefined {
  if (evidence.partial) return undefined;
  // Words can be compared only within one language, and an English summary may have translated them.
  const isComparable = speaksEnglish(evidence) || !/^[\0-\x7f’—]*$/.test(text);
  if (kind === "quotation") {
    if (!isComparable || wasTyped(text, evidence)) return undefined;
    return { check: "invented-words", why: `The person never typed "${oneLine(text, 80)}".` };
  }
  if (!speaksEnglish(evidence)) return undefined;
  const { all, about, unanswered, refusedPlan } = evidence.exchanges();
  const isApproval = kind === "approval";
  const terms = termsIn(text);
  const specific = terms.filter(isSpecific);
  const acts = COSTLY.filter((act) => act.test(text.replace(/\b(?:clean|out)/gi, "")));
  const related = about(terms).map((exchange) => passagesOf(exchange, isApproval));
  const withActs = related.filter((passages) =>
    acts.every((act) => passages.some((each) => act.test(each.text.slice(0, MAX_READ)))),
  );
  const best = (among: Passage[][]) => Math.max(0, ...among.map((passages) => covers(terms, passages)));

  if (!isApproval) {
    const isUnheard = kind === "instruction" && specific.length >= 2 && covers(specific, related.flat()) < 0.25;
    const isUnasked = acts.length > 0 && specific.length > 0 && best(related) < 0.6 && best(withActs) < 0.3;
    return isUnheard || isUnasked
      ? { check: "invented-instruction", why: "Nothing that the person typed gives this instruction." }
      : undefined;
  }
  const check = "invented-approval";
  const isAnswered = ({ said }: Exchange) => (said.entry?.line ?? 0) > (refusedPlan?.entry?.line ?? 0);
  if (
    refusedPlan &&
    /\bplan\b/i.test(text) &&
    !all.some(isAnswered) &&
    (!all.some(({ isPlan }) => isPlan) || /\b(?:second|new|latest|revised|both)\b/i.test(text))
  ) {
    return { check, why: "The person turned this plan down.", entry: refusedPlan.entry };
  }
  const support = best(withActs);
  const open = unanswered ? covers(terms, [unanswered]) : 0;
  if (terms.length > 1 && open >= 0.5 && open > support && support < 0.6) {
    return { check, why: "The agent raised this, and the person has not answered.", entry: unanswered?.entry };
  }
  const isTelling = acts.length > 0 || specific.length > 1;
  return isTelling && support < 0.3 ? { check, why: "Nothing that the person typed gives this approval." } : undefined;
}
