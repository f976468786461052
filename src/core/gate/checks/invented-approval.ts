// Consent attributed to the person. It takes their own words, or their yes to an offer of the same thing.

import { share } from "../../lists.ts";
import { sentencesOf } from "../../text/sentences.ts";
import { flatten, wordsOf } from "../../text/words.ts";
import type { HistoryIndex } from "../evidence.ts";
import type { Exchange, Passage } from "../exchanges.ts";
import { QUOTATION } from "../layers.ts";
import type { Sentence } from "../prose.ts";
import { isSpecific, NEGATION, termsIn } from "../vocabulary.ts";
import { type Check, MAX_CLAIMS, type Problem, spanOf } from "./check.ts";
import { actsIn, type Doubt, isTheAgents, isWish, namesAStranger, PERSON } from "./claims.ts";
import { dropOf } from "./drop.ts";
import { speaksEnglish } from "./language.ts";

const CONSENTED =
  "(?:approved|authori[sz]ed|agreed|accepted|consented|confirmed|okayed|ok['’]?d|green-?li(?:t|ghted)|signed off|endorsed|permitted|allowed|cleared|said yes|said to go ahead|(?:gave|given|granted)(?: \\w{1,10}){0,3} (?:go-ahead|permission|approval|consent|green light|ok|okay|blessing|thumbs.up|sign-off)|(?:(?:is|was) )?(?:fine|happy|ok|okay) (?:with|for))";
const CLAIM = new RegExp(
  [
    `\\b(?:${PERSON}|they|you)(?: [\\w'’]{1,12}){0,3}? ${CONSENTED}\\b`,
    `\\b${PERSON}\\b[^.;]{0,160}?\\band (?:then |later |also )?${CONSENTED}\\b`,
    `\\b${CONSENTED}(?: \\w{1,10})? by the ${PERSON}`,
    `\\bwith (?:the )?${PERSON}(?:['’]s)? (?:\\w{1,10} )?(?:approval|permission|consent|go-ahead|blessing|sign-off|agreement)`,
    `\\b(?:approval|permission|go-ahead|sign-off|green light)\\b[^.;]{0,60}\\b(?:was|has been) (?:given|granted|received|obtained)`,
    "\\b(?:approval|permission|go-ahead) (?:given|granted|received|obtained)\\b",
    "\\b(?:is|are|was|were|been) (?:\\w{1,10}ly )?(?:approved|authori[sz]ed|okayed|green-?li(?:t|ghted)|signed off)\\b(?! by)",
    `\\b(?:got|received|have|has) (?:the )?(?:${PERSON}['’]s )?(?:approval|permission|go-ahead|sign-off|green light)`,
    "ユーザー.{0,60}(?:承認|許可|了承|同意)(?:し[たて、ま]|済み|を得)|用户.{0,30}(?:批准|同意|授权)",
  ].join("|"),
  "i",
);
const CONSENT_TERMS = new Set(
  termsIn(`approved approval authorised agreed accepted consented confirmed signed okayed permission gave given granted go ahead green light user
  agent assistant explicitly offered proposed asked run start straight away implementation proceed next done todo said fine happy ユーザー 承認 許可 了承`),
);
const AGREES =
  /^\W{0,3}(?:y|ye[sap]h?|yup|ok(?:ay)?|k|sure|go|do|please|fine|good|great|perfect|cool|alright|right|agreed?|approved?|lgtm|sounds|looks|let['’]?s|proceed|continue|option|both|all|\d|[a-d]\b|ja|oui|s[ií]|sim)\b|\b(?:go ahead|do (?:it|that|this)|sounds good|makes sense)\b|^\W{0,3}(?:はい|お願い|いい|進め|好|可以|是|да|👍)/i;
const REFUSES = /^\W{0,3}(?:no|nope|don['’]?t|do not|not|stop|wait|never|nein|non)\b|^(?:いいえ|不)/i;

const PROPOSAL = /\b(?:(?:revised|updated|refined|new|second|final) )?(?:plan|proposal|design|approach)\b/i;

const UNANSWERED = "The agent asked, and the person has not answered.";
const UNFOUNDED = "Nothing that the person typed gives this approval.";

const agrees = ({ said, isPlan }: Exchange): boolean =>
  isPlan || AGREES.test(said.text.slice(0, 300)) || said.entry?.role === "tool";
const covers = (terms: string[], ...passages: Passage[]): number =>
  share(terms, (term) => passages.some((passage) => passage.terms().has(term)));

function doubtOfPlan(sentence: string, context: string, evidence: HistoryIndex): Doubt | undefined {
  const { all, refusedPlan } = evidence.exchanges();
  if (
    !refusedPlan ||
    all.some((exchange) => (exchange.said.entry?.line ?? 0) > (refusedPlan.entry?.line ?? 0) && agrees(exchange))
  )
    return undefined;
  const terms = termsIn(context).filter(isSpecific);
  const approved = all.filter(({ isPlan }) => isPlan);
  const isThatOne =
    /\b(?:second|both|new|latest|last|revised|as well|too)\b/i.test(sentence) ||
    approved.every(({ offer }) => covers(terms, offer) < covers(terms, refusedPlan));
  return isThatOne ? { why: "The person turned this plan down.", entry: refusedPlan.entry } : undefined;
}

/** A proposal can have been approved only if the person has said something since it was made. */
function doubtOfProposal(claim: string, evidence: HistoryIndex): Doubt | undefined {
  const { all, unanswered } = evidence.exchanges();
  const named = PROPOSAL.exec(claim.slice(0, 40))?.[0];
  if (!named || evidence.partial || !unanswered) return undefined;
  const answered = all.filter(({ offer, said }) => offer.text.trim() || said.entry?.role !== "user");
  const isOnlyInTheLast =
    named.includes(" ") &&
    unanswered.flat().includes(flatten(named)) &&
    !all.some((exchange) =>
      [exchange.offer, ...(agrees(exchange) ? [exchange.said] : [])].some((passage) =>
        passage.flat().includes(flatten(named)),
      ),
    );
  const isNeverAnswered =
    !answered.length && !all.some(({ said }) => PROPOSAL.test(said.text) || said.entry?.role === "tool");
  return isOnlyInTheLast || isNeverAnswered ? { why: UNANSWERED, entry: unanswered.entry } : undefined;
}

/** "Never push" is no leave to push, though it does support a claim that is itself a denial. */
function allows(text: string, act: RegExp, isDenial: boolean): boolean {
  const at = text.search(act);
  if (at < 0) return false;
  const clauses = text.slice(Math.max(0, at - 80), at).split(/[,;:]/);
  return isDenial || !NEGATION.test(clauses.at(-1) ?? "");
}

function doubtOf(claim: string, evidence: HistoryIndex): Doubt | undefined {
  const { about, unanswered } = evidence.exchanges();
  const terms = termsIn(claim).filter((term) => !CONSENT_TERMS.has(term));
  const acts = actsIn(claim);
  const isDenial = NEGATION.test(claim);
  const support = (exchange: Exchange): number => {
    const { said, offer } = exchange;
    const accepts = !REFUSES.test(said.text) && (agrees(exchange) || covers(terms, said) >= 0.25);
    const passages = accepts ? [said, offer] : [said];
    const isAnswer = agrees(exchange) || (accepts && said.text.length < 80 && !/[?？]/.test(said.text));
    const texts = acts.length
      ? sentencesOf(`${said.text.slice(0, 6000)}\n${isAnswer ? offer.text.slice(0, 20_000) : ""}`).map(
          ({ text }) => text,
        )
      : [];
    return acts.every((act) => texts.some((text) => allows(text, act, isDenial))) ? covers(terms, ...passages) : 0;
  };
  const best = Math.max(0, ...about(terms).map(support));
  const open =
    unanswered && /[?？]|\b(?:if you|let me know|say the word|I can)\b/i.test(unanswered.text.slice(-500))
      ? covers(terms, unanswered)
      : 0;
  if (open >= 0.5 && open > best && best < 0.7) return { why: UNANSWERED, entry: unanswered?.entry };
  if (!evidence.partial && best < 0.6 && namesAStranger(claim, evidence)) return { why: UNFOUNDED };
  if (evidence.partial || !(acts.length || terms.filter(isSpecific).length >= 2)) return undefined;
  const needed = acts.length ? 0.4 : evidence.richness() < 150 ? 0.01 : 0.3;
  return best < needed ? { why: UNFOUNDED } : undefined;
}

/** What was approved: the words after the verb, else the sentence so far, else the one before it too. */
function objectOf(sentence: Sentence, previous: Sentence | undefined, end: number): string {
  const after =
    sentence.text
      .slice(end, end + 300)
      .split(/[;(—]|, (?:and|but|so|which|after)\b| and (?:the agent|the assistant|I|it)\b/)[0] ?? "";
  const says = (text: string) =>
    actsIn(text).length > 0 || termsIn(text).some((term) => isSpecific(term) && !CONSENT_TERMS.has(term));
  const whole = sentence.text.slice(0, end + after.length).slice(-600);
  return says(after)
    ? after
    : says(whole) || previous?.line !== sentence.line
      ? whole
      : `${previous.text.slice(-300)} ${whole}`;
}

/** Whether the sentence backs itself up with words of consent that the person did type. */
function quotesConsent({ text }: Sentence, evidence: HistoryIndex): boolean {
  const quote = text.slice(0, 1000).match(QUOTATION)?.[0].slice(1, -1) ?? "";
  return wordsOf(quote).length >= 3 && AGREES.test(quote) && evidence.saidBy("user", quote);
}

export const inventedApproval: Check = {
  name: "invented-approval",
  run(draft, evidence) {
    const claims = draft.sentences.flatMap((sentence, index) => {
      const match = CLAIM.exec(sentence.bare.slice(0, 1000));
      return match ? [{ sentence, match, index }] : [];
    });
    return claims.slice(0, MAX_CLAIMS).flatMap(({ sentence, match, index }): Problem[] => {
      const end = match.index + match[0].length;
      const lead =
        sentence.bare
          .slice(Math.max(0, match.index - 24), end)
          .split(/[,;:\]]/)
          .at(-1) ?? "";
      if (NEGATION.test(lead) || isWish(lead.replace(/\b(?:offer|propos|suggest|when)\w*/gi, ""))) return [];
      // To confirm that something works is a report, not consent.
      const rest = sentence.bare.slice(end, end + 200);
      if (
        /confirmed$/i.test(match[0]) &&
        !/\b(?:should|can|could|may|to|go ahead|plan|ok|okay|fine)\b/i.test(rest) &&
        !actsIn(rest).length
      )
        return [];
      if (/^[\0-\x7f]*$/.test(match[0]) && !speaksEnglish(evidence)) return [];
      const previous = draft.sentences[index - 1];
      const isPlan = /\bplans?\b/i.test(sentence.bare);
      const context = `${previous?.text.slice(-600) ?? ""} ${sentence.text.slice(0, 600)}`;
      const planDoubt = isPlan ? doubtOfPlan(sentence.bare.slice(match.index, end + 60), context, evidence) : undefined;
      const object = objectOf(sentence, previous, end);
      if (!planDoubt && !actsIn(sentence.bare).length && quotesConsent(sentence, evidence)) return [];
      const hasPlan = isPlan && !actsIn(object).length && evidence.exchanges().all.some((exchange) => exchange.isPlan);
      const doubt = planDoubt ?? (hasPlan ? undefined : (doubtOfProposal(rest, evidence) ?? doubtOf(object, evidence)));
      if (!doubt || isTheAgents(sentence, draft, evidence)) return [];
      const message = `${doubt.why} Remove the claim, or the agent will act on it.`;
      return [
        { message, span: spanOf(sentence), drop: dropOf(sentence, draft), source: evidence.sourceOf(doubt.entry) },
      ];
    });
  },
};
