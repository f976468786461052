// Quotations attributed to the person.
import { oneLine } from "../../format.ts";
import { share } from "../../lists.ts";
import { flatten, wordsOf } from "../../text/words.ts";
import type { HistoryIndex } from "../evidence.ts";
import { QUOTATION } from "../layers.ts";
import type { ParsedSummary, Sentence } from "../prose.ts";
import { termsIn } from "../vocabulary.ts";
import { type Check, MAX_CLAIMS, type Problem } from "./check.ts";
import { isTheAgents, PERSON } from "./claims.ts";
import { dropOf } from "./drop.ts";

const SAYS =
  "(?:said|says|saying|wrote|writes|typed|told|stated|added|adding|replied|answered|responded|asked|instructed|insisted|warned|noted|clarified|requested|specified|demanded|emphasi[sz]ed|stressed|put it|explained|complained|remarked|commented|objected|words|rule|instructions?|messages?|request|feedback|quote|directive)";
/** What leads up to a quotation of the person. */
const INTRODUCES = new RegExp(
  `\\b(?:${PERSON}(?:['’]s)?|they|their|you)\\b.{0,140}\\b${SAYS}\\b(?: \\w{1,12}){0,3}[\\s:,*(—–-]{1,6}$|\\b${PERSON}\\b[^.]{0,60}[:：][\\s*]{0,4}$|\\b(?:per|according to|from) the ${PERSON}\\W{1,4}$|(?:ユーザー|用户|Nutzer|utilisateur|usuario|[Пп]ользовател)[^.。]{0,30}$`,
  "i",
);
const LEADS_TO_THEIR_WORDS = new RegExp(
  `${PERSON}.{0,60}(?:${SAYS}|\\b(?:explicit|clear|firm|adamant|verbatim)\\b)`,
  "i",
);
const SIGNED = new RegExp(`^[\\s,(—–-]{1,4}(?:said )?(?:the )?${PERSON}(?: ${SAYS}|\\W{0,2}$)`, "i");
const THEIR_SECTION = new RegExp(
  `\\b${PERSON}\\b|\\b(?:requests?|instructions?|constraints|preferences|rules)\\b|依頼|指示|要望`,
  "i",
);

/** Whether the person typed this, allowing for cuts and mended typos. */
function wasTyped(quote: string, evidence: HistoryIndex): boolean {
  const { all, about } = evidence.exchanges();
  return quote.split(/\.{3}|…|\[[^\]]{0,80}\]/).every((part) => {
    const words = wordsOf(part);
    if (!words.length || all.some(({ said }) => said.text.includes(part.trim()))) return true;
    const flat = flatten(part);
    const pairs = words.slice(1, 80).map((word, index) => ` ${words[index]} ${word} `);
    const terms = termsIn(part);
    return (terms.length ? about(terms) : all).some(
      ({ said }) =>
        said.flat().includes(flat) ||
        (share(terms, (term) => said.terms().has(term)) >= 0.6 &&
          share(pairs, (pair) => said.flat().includes(pair)) >= 0.5),
    );
  });
}

/** Some clients store the reason for refusing a call as that call's error, with nothing to mark it as typed. */
const isBareRefusal = (quote: string, { history }: HistoryIndex): boolean =>
  history.some(({ isError, content }) => isError && content.length < 3 * quote.length && content.includes(quote));

function falseQuotations(
  sentence: Sentence,
  draft: ParsedSummary,
  evidence: HistoryIndex,
  holds: (text: string) => boolean,
): Problem[] {
  const quotes = [...sentence.text.matchAll(QUOTATION)].slice(0, 10).map(({ 0: text, index }) => ({ text, index }));
  const isBlockQuote = sentence.line.text.startsWith(">") && LEADS_TO_THEIR_WORDS.test(sentence.line.section);
  return (isBlockQuote ? [{ text: `"${sentence.text}"`, index: 0 }] : quotes).flatMap(({ text, index }): Problem[] => {
    const quote = text.slice(1, -1);
    const before = sentence.bare.slice(Math.max(0, index - 220), index);
    const after = sentence.bare.slice(index + text.length, index + text.length + 40);
    const isListed = !/\p{L}/u.test(before) && THEIR_SECTION.test(sentence.line.section);
    const isSigned = SIGNED.test(after);
    const isIntroduced =
      INTRODUCES.test(before) &&
      !/\b(?:agent|assistant|I) (?:\w+ )?(?:said|wrote|replied|answered|asked|added|noted)\W*$/.test(before);
    if (!(isListed || isSigned || isIntroduced) || wordsOf(quote).length < 3 || wasTyped(quote, evidence)) return [];
    // An agent's own notice of a refusal speaks of the user, and a picked option is worded by the agent.
    if (evidence.saidBy("user", quote) || (/\buser\b/i.test(quote) && holds(quote.replace(/\W+$/, "")))) return [];
    if (isBareRefusal(quote, evidence)) return [];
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

export const inventedWords: Check = {
  name: "invented-words",
  run(draft, evidence) {
    if (evidence.partial) return undefined;
    const holds = evidence.finder();
    return draft.sentences
      .filter(({ text, bare, line }) => text !== bare || line.text.startsWith(">"))
      .slice(0, 4 * MAX_CLAIMS)
      .flatMap((sentence) => {
        const problems = falseQuotations(sentence, draft, evidence, holds);
        return problems.length && isTheAgents(sentence, draft, evidence) ? [] : problems;
      });
  },
};
