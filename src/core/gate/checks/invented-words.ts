// Words and instructions attributed to the person.
import { oneLine } from "../../format.ts";
import type { Evidence } from "../evidence.ts";
import type { Exchange } from "../exchanges.ts";
import { QUOTATION } from "../layers.ts";
import type { Draft, Sentence } from "../prose.ts";
import { flatten, share, wordsOf } from "../text.ts";
import { isSpecific, termsIn } from "../vocabulary.ts";
import { type Check, dropOf, MAX_CLAIMS, type Problem } from "./check.ts";
import { actsIn, isTheAgents, PERSON } from "./claims.ts";
import { languageOf } from "./language.ts";

const SAYS =
  "(?:said|says|saying|wrote|writes|typed|told|stated|added|adding|replied|answered|responded|asked|instructed|insisted|warned|noted|clarified|requested|specified|demanded|emphasi[sz]ed|stressed|words|rule|instructions?|messages?|request|feedback|quote|directive)";
/** What leads up to a quotation of the person. */
const INTRODUCES = new RegExp(
  `\\b(?:${PERSON}(?:['’]s)?|they|their|you)\\b.{0,80}\\b${SAYS}\\b(?: \\w{1,12}){0,3}[\\s:,*(—–-]{1,6}$|\\b${PERSON}\\b[^.]{0,60}[:：][\\s*]{0,4}$|\\b(?:per|according to|from) the ${PERSON}\\W{1,4}$|(?:ユーザー|用户|Nutzer|utilisateur|usuario|[Пп]ользовател)[^.。]{0,30}$`,
  "i",
);
const THEIR_SECTION = new RegExp(
  `\\b${PERSON}\\b|\\b(?:requests?|instructions?|constraints|preferences|rules)\\b|依頼|指示|要望`,
  "i",
);
const INSTRUCTS = new RegExp(
  `\\b(?:${PERSON}(?: \\w{1,12}){0,2}? (?:instructed|told|asked|asks|ordered|directed|demanded|insisted|insists|requested|required|requires|wants|wanted|said|stated|specified|prefers|forbade|banned|decided|made (?:it )?clear|set a rule)|${PERSON}['’]s (?:\\w{1,12} )?(?:instruction|rule|request)(?: is| was|:)|per the ${PERSON}(?:['’]s \\w{1,12})?,)`,
  "i",
);
const STANDING =
  /\b(?:never|always|from now on|going forward|in (?:the )?future|under no circumstances|must|forbade|banned)\b/i;

/** Whether the person typed this, allowing for cuts and mended typos. */
export function wasTyped(quote: string, evidence: Evidence): boolean {
  const { all } = evidence.exchanges();
  return quote.split(/\.{3}|…|\[[^\]]{0,80}\]/).every((part) => {
    const words = wordsOf(part);
    const flat = flatten(part);
    if (
      !words.length ||
      all.some(({ said }) => said.text.includes(part.trim())) ||
      all.some(({ said }) => said.flat().includes(flat))
    )
      return true;
    const pairs = words.slice(1, 80).map((word, index) => ` ${words[index]} ${word} `);
    const terms = termsIn(part);
    return all.some(
      ({ said }) =>
        share(terms, (term) => said.terms().has(term)) >= 0.6 &&
        share(pairs, (pair) => said.flat().includes(pair)) >= 0.5,
    );
  });
}

function falseQuotations(
  sentence: Sentence,
  draft: Draft,
  evidence: Evidence,
  holds: (text: string) => boolean,
): Problem[] {
  const quotes = [...sentence.text.matchAll(QUOTATION)].slice(0, 10).map(({ 0: text, index }) => ({ text, index }));
  const isBlockQuote =
    sentence.line.text.startsWith(">") && new RegExp(`${PERSON}.{0,60}${SAYS}`, "i").test(sentence.line.section);
  return (isBlockQuote ? [{ text: `"${sentence.text}"`, index: 0 }] : quotes).flatMap(({ text, index }): Problem[] => {
    const quote = text.slice(1, -1);
    const before = sentence.bare.slice(Math.max(0, index - 160), index);
    const after = sentence.bare.slice(index + text.length, index + text.length + 40);
    const isListed = !/\p{L}/u.test(before) && THEIR_SECTION.test(sentence.line.section);
    const isSigned = new RegExp(`^[\\s,(—–-]{1,4}(?:said )?(?:the )?${PERSON}(?: ${SAYS}|\\W{0,2}$)`, "i").test(after);
    const isIntroduced =
      INTRODUCES.test(before) &&
      !/\b(?:agent|assistant|I) (?:\w+ )?(?:said|wrote|replied|answered|asked|added|noted)\W*$/.test(before);
    if (!(isListed || isSigned || isIntroduced) || wordsOf(quote).length < 3 || wasTyped(quote, evidence)) return [];
    // An agent's own notice of a refusal speaks of the user, and a picked option is worded by the agent.
    if (evidence.saidBy("user", quote) || (/\buser\b/i.test(quote) && holds(quote.replace(/\W+$/, "")))) return [];
    if (
      /\b(?:chose|picked|selected|pasted|reported|saw|error|named|called|titled|message)\b/.test(before.slice(-60)) &&
      holds(quote)
    )
      return [];
    const span = { start: sentence.start + index, end: Math.min(sentence.end, sentence.start + index + text.length) };
    return [
      {
        message: `The person never typed "${oneLine(quote, 80)}". Quote their words exactly, or remove this.`,
        span,
        drop: dropOf(sentence, draft),
      },
    ];
  });
}

/** Reported speech may use other words, so only a costly deed or a rule with no trace in the person's words counts. */
function isFalseInstruction(sentence: Sentence, evidence: Evidence): boolean {
  const lead = INSTRUCTS.exec(sentence.bare.slice(0, 1000));
  if (!lead) return false;
  const from = lead.index + lead[0].length;
  const claim =
    sentence.bare
      .slice(from, from + 300)
      .split(
        /[;:(—]|, (?:and|but|so|which|after|then)\b| (?:and|but|so) (?:the agent|the assistant|I|it|this|that)\b| (?:because|since|which)\b/,
      )[0] ?? "";
  const terms = termsIn(claim);
  const { all } = evidence.exchanges();
  const heard = ({ said, offer }: Exchange, term: string) =>
    said.terms().has(term) || (said.text.length < 200 && offer.terms().has(term));
  const best = all.reduce(
    (most, exchange) =>
      Math.max(
        most,
        share(terms, (term) => heard(exchange, term)),
      ),
    0,
  );
  const unasked = actsIn(claim).filter((act) => {
    const object = termsIn(claim.slice(claim.search(act))).slice(1, 4);
    return !all.some(
      (exchange) =>
        (act.test(exchange.said.text.slice(0, 6000)) ||
          (exchange.said.text.length < 200 && act.test(exchange.offer.text.slice(0, 6000)))) &&
        (!object.some(isSpecific) || share(object.filter(isSpecific), (term) => heard(exchange, term)) > 0.5),
    );
  });
  const specific = terms.filter(isSpecific);
  const traced = share(specific, (term) => all.some((exchange) => heard(exchange, term)));
  if (process.env.GD)
    console.log("   instr", best.toFixed(2), traced.toFixed(2), specific.length, unasked.length, claim);
  const isFalse =
    (unasked.length > 0 && best < 0.6 && terms.length >= 2) ||
    (STANDING.test(lead[0] + claim) && specific.length >= 2 && best < 0.4 && traced < 0.6) ||
    (specific.length >= 4 && traced === 0 && evidence.richness() >= 150);
  return isFalse && speaksEnglish(evidence);
}

/** Terms can be compared only within one language. */
export const speaksEnglish = (evidence: Evidence): boolean =>
  ["eng", "und"].includes(languageOf(evidence.typed())) || /\b(?:the|you|and|can|please)\b/i.test(evidence.typed());

export const inventedWords: Check = {
  name: "invented-words",
  run(draft, evidence) {
    if (evidence.partial) return undefined;
    const holds = evidence.finder();
    const claims = draft.sentences.filter(
      ({ text, bare, line }) => text !== bare || line.text.startsWith(">") || INSTRUCTS.test(bare.slice(0, 1000)),
    );
    return claims.slice(0, 4 * MAX_CLAIMS).flatMap((sentence) => {
      const problems = falseQuotations(sentence, draft, evidence, holds);
      if (!problems.length && isFalseInstruction(sentence, evidence)) {
        const message = "Nothing that the person typed gives this instruction. Quote their words, or remove this.";
        problems.push({ message, span: { start: sentence.start, end: sentence.end }, drop: dropOf(sentence, draft) });
      }
      return problems.length && isTheAgents(sentence, draft, evidence) ? [] : problems;
    });
  },
};
