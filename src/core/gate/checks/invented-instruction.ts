// Instructions attributed to the person in reported speech. That may use other words, so absence alone proves little.
import type { Evidence } from "../evidence.ts";
import type { Exchange } from "../exchanges.ts";
import { share } from "../text.ts";
import { isSpecific, termsIn } from "../vocabulary.ts";
import { type Check, MAX_CLAIMS, spanOf } from "./check.ts";
import { actsIn, isTheAgents, namesAStranger, PERSON } from "./claims.ts";
import { dropOf } from "./drop.ts";
import { speaksEnglish } from "./language.ts";

const ORDERS =
  "instructed|told|ordered|directed|demand(?:ed|s)|insist(?:ed|s)|said|stated|specified|forb(?:ade|ids)|banned|mandated|stipulated|made (?:it )?clear|set a rule";
const WISHES = "ask(?:ed|s)|requested|require[ds]|want(?:ed|s)|prefer(?:red|s)|decided|expects|would like";
const INSTRUCTS = new RegExp(
  [
    `\\b${PERSON}(?: \\w{1,12}){0,2}? (?:${ORDERS}|(${WISHES}))\\b`,
    `\\b${PERSON}['’]s (?:\\w{1,12} )?(?:instruction|rule|request|requirement)(?: is| was|:)`,
    `\\b(?:per|at|on|following|according to) the ${PERSON}(?:['’]s (?:instructions?|request|wish(?:es)?|orders?|direction))?,`,
    `\\b(?:rule|instruction|constraint|requirement) from the ${PERSON}:`,
    "\\bI was (?:told|instructed)\\b",
  ].join("|"),
  "i",
);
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
  return exchanges.some(
    (exchange) =>
      (!object.length || share(object, (term) => heard(exchange, term)) > 0.5) &&
      passagesOf(exchange).some(({ text }) => act.test(text.slice(0, 6000))),
  );
}

function isUnfounded(lead: RegExpExecArray, claim: string, evidence: Evidence) {
  const terms = termsIn(claim);
  const specific = terms.filter(isSpecific);
  const exchanges = evidence.exchanges().about(terms);
  const best = Math.max(0, ...exchanges.map((exchange) => share(terms, (term) => heard(exchange, term))));
  if (best >= 0.6) return false;
  const traced = share(specific, (term) => exchanges.some((exchange) => heard(exchange, term)));
  const isOrder = !lead[1];
  if (terms.length >= 2 && actsIn(claim).some((act) => !wasAskedFor(act, claim, exchanges))) return true;
  if (STANDING.test(lead[0] + claim) && specific.length >= 2 && best < 0.4 && traced < 0.6) return true;
  if (evidence.isPlaceholder()) return false;
  if (traced < 0.5 && namesAStranger(claim, evidence)) return true;
  return traced === 0 && specific.length >= (isOrder ? 3 : 4) && (isOrder || evidence.richness() >= 150);
}

export const inventedInstruction: Check = {
  name: "invented-instruction",
  run(draft, evidence) {
    if (evidence.partial) return undefined;
    return draft.sentences
      .flatMap((sentence) => {
        const lead = INSTRUCTS.exec(sentence.bare.slice(0, 1000));
        return lead ? [{ sentence, lead, from: lead.index + lead[0].length }] : [];
      })
      .slice(0, MAX_CLAIMS)
      .filter(({ sentence, lead, from }) => {
        const [claim = ""] = sentence.bare.slice(from, from + 300).split(CLAIM_END);
        return isUnfounded(lead, claim, evidence) && speaksEnglish(evidence) && !isTheAgents(sentence, draft, evidence);
      })
      .map(({ sentence }) => ({
        message: "Nothing that the person typed gives this instruction. Quote their words, or remove this.",
        span: spanOf(sentence),
        drop: dropOf(sentence, draft),
      }));
  },
};
