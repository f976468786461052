// Instructions attributed to the person in reported speech. That may use other words, so absence alone proves little.

import { share } from "../../lists.ts";
import { sentencesOf } from "../../text/sentences.ts";
import type { HistoryIndex } from "../evidence.ts";
import type { Exchange } from "../exchanges.ts";
import type { Sentence } from "../prose.ts";
import { isSpecific, termsIn } from "../vocabulary.ts";
import { type Check, MAX_CLAIMS, spanOf } from "./check.ts";
import { actsIn, isTheAgents, namesAStranger, PERSON } from "./claims.ts";
import { dropOf } from "./drop.ts";
import { speaksEnglish } from "./language.ts";

const ORDERS =
  "instructed|told|ordered|directed|demand(?:ed|s)|insist(?:ed|s)|said|stated|specified|forb(?:ade|ids)|banned|mandated|stipulated|made (?:it )?clear|(?:was|is) (?:explicit|clear|adamant|firm)|emphasi[sz]ed|stressed|ruled|set a rule";
const WISHES = "ask(?:ed|s)|requested|require[ds]|want(?:ed|s)|prefer(?:red|s)|decided|expects|would like";
const RULE = "(?:instruction|rule|request|requirement|preference|constraint|directive)s?";
const INSTRUCTS = new RegExp(
  [
    `\\b(?:${PERSON}|they|s?he)(?: \\w{1,12}){0,2}? (?:${ORDERS}|(${WISHES}))\\b`,
    `\\b${PERSON}(?:['’]s)? (?:\\w{1,12} )?${RULE}(?: is| was|\\W{0,2}:)`,
    `\\b(?:per|at|on|following|according to) the ${PERSON}(?:['’]s (?:instructions?|request|wish(?:es)?|orders?|direction))?,`,
    `\\b(?:rule|instruction|constraint|requirement) from the ${PERSON}:`,
    "\\bI was (?:told|instructed)\\b",
  ].join("|"),
  "i",
);
/** A heading that makes each item under it an instruction of the person's. */
const THEIR_RULES = new RegExp(
  `\\b${PERSON}(?:['’]s)? (?:\\w{1,12} ){0,2}${RULE}\\b|\\b${RULE} (?:from|of|set by) the ${PERSON}`,
  "i",
);
/** Rules in a project's instruction file are the person's, but no part of the history. */
const FROM_A_FILE = /\b(?:in|from|per|via) \W?(?:[A-Z]{4,12}\.md|the (?:system prompt|project(?:['’]s)? instructions))/;
const ADDRESSEE = /^\W{0,4}(?:the )?(?:agent|assistant|model|me|us|it)\b/i;
const CLAIM_END =
  /[;(—]|(?<=.{20}):|, (?:and|but|so|which|after|then)\b| (?:and|but|so) (?:the agent|the assistant|I|it|this|that)\b| (?:because|since|which)\b/;
const STANDING =
  /\b(?:never|always|from now on|going forward|in (?:the )?future|under no circumstances|must|forbade|banned)\b/i;
const SHORT_ANSWER = 200;

/** A short answer takes its meaning from what it answered. */
const passagesOf = ({ said, offer, isPlan }: Exchange) =>
  isPlan || said.text.length < SHORT_ANSWER ? [said, offer] : [said];
const heard = (exchange: Exchange, term: string): boolean =>
  passagesOf(exchange).some(({ terms }) => terms().has(term));

function wasAskedFor(act: RegExp, claim: string, exchanges: Exchange[]): boolean {
  const following = termsIn(claim.slice(claim.search(act))).slice(1, 4);
  // In the passive, what is to be deleted comes first.
  const object = (following.length ? following : termsIn(claim.slice(0, claim.search(act))).slice(-3)).filter(
    isSpecific,
  );
  // The agent's reply holds many deeds, so there the deed and its object must share a sentence.
  const offers = ({ offer }: Exchange) =>
    sentencesOf(offer.text.slice(0, 6000)).some(
      ({ text }) => act.test(text) && (!object.length || termsIn(text).some((term) => object.includes(term))),
    );
  return exchanges.some(
    (exchange) =>
      (!object.length || share(object, (term) => heard(exchange, term)) > 0.5) &&
      (act.test(exchange.said.text.slice(0, 6000)) || (passagesOf(exchange).length > 1 && offers(exchange))),
  );
}

interface Instruction {
  sentence: Sentence;
  /** The words that attribute it, and what is asked for. */
  lead: string;
  claim: string;
  /** As against a wish, which a summary may well have inferred. */
  isOrder: boolean;
}

function instructionIn(sentence: Sentence): Instruction[] {
  const { bare, text, line } = sentence;
  const match = INSTRUCTS.exec(bare.slice(0, 1000));
  const isListed = THEIR_RULES.test(line.section.split("\n").findLast(Boolean) ?? "") && line.start < sentence.start;
  if (!(match || isListed) || FROM_A_FILE.test(`${line.section} ${text.slice(0, 1000)}`)) return [];
  const from = match ? match.index + match[0].length : 0;
  const [claim = ""] = bare
    .slice(from, from + 300)
    .replace(ADDRESSEE, "")
    .split(CLAIM_END);
  return [{ sentence, lead: match?.[0] ?? "", claim, isOrder: match !== null && !match[1] }];
}

function isUnfounded({ lead, claim, isOrder }: Instruction, evidence: HistoryIndex): boolean {
  const terms = termsIn(claim);
  const specific = terms.filter(isSpecific);
  const exchanges = evidence.exchanges().about(terms);
  const best = Math.max(0, ...exchanges.map((exchange) => share(terms, (term) => heard(exchange, term))));
  const traced = share(specific, (term) => exchanges.some((exchange) => heard(exchange, term)));
  if (best >= 0.6) return false;
  if (terms.length >= 2 && actsIn(claim).some((act) => !wasAskedFor(act, claim, exchanges))) return true;
  if (STANDING.test(lead + claim) && specific.length >= 2 && best < 0.4 && traced < 0.6) return true;
  if (evidence.isPlaceholder()) return false;
  if (traced < 0.5 && namesAStranger(claim, evidence)) return true;
  // An honest paraphrase shares at least one word with what it paraphrases, or with the talk around it.
  const unheard = specific.filter((term) => !evidence.terms().has(term)).length;
  if (best === 0 && terms.length >= 2 && unheard >= (isOrder ? 1 : 3) && evidence.richness() >= 25) return true;
  return traced === 0 && specific.length >= (isOrder ? 3 : 4) && (isOrder || evidence.richness() >= 150);
}

export const inventedInstruction: Check = {
  name: "invented-instruction",
  run(draft, evidence) {
    if (evidence.partial) return undefined;
    return draft.sentences
      .flatMap(instructionIn)
      .slice(0, MAX_CLAIMS)
      .filter((instruction) => isUnfounded(instruction, evidence))
      .filter(({ sentence }) => speaksEnglish(evidence) && !isTheAgents(sentence, draft, evidence))
      .map(({ sentence }) => ({
        message: "Nothing that the person typed gives this instruction. Quote their words, or remove this.",
        span: spanOf(sentence),
        drop: dropOf(sentence, draft),
      }));
  },
};
