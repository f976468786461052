// Finds what a sentence puts in the person's mouth.
import { wordsOf } from "../../text/words.ts";
import { QUOTATION } from "../layers.ts";
import type { Sentence } from "../prose.ts";
import { NEGATION, pattern } from "../vocabulary.ts";
import { type PersonClaim, table } from "./claim.ts";

const PERSON = "\\b(?:user|person|they)(?:['’]s)?";
const NAMES_THE_PERSON = pattern`${PERSON}\b|ユーザー|用户|Nutzer|utilisateur|usu[aá]rio|пользовател|사용자`;
const SPOKE =
  /\b(?:said|says|saying|wrote|typed|told \w{1,5}(?: \w{1,9})?|stated|added|adding|replied|asked|instructed|insisted|put it)(?: that)?[\s,:*(]{0,6}$/i;
const COLON = /[:：は][\s,*(]{0,6}$/;

const CONSENT =
  "(?:approved|authori[sz]ed|agreed|okayed|green-?lit|signed off|said yes|g[ai]ven? (?:\\w{1,10} ){0,2}(?:go-ahead|permission|approval|green light)|(?:ok|okay|fine) with|confirmed(?=.{0,60}\\b(?:should|can|may)\\b))";
const ATTRIBUTIONS = table<PersonClaim["kind"]>({
  approval: pattern`${PERSON}(?: [\w'’]{1,12}){0,3}? ${CONSENT}\b|${PERSON} (?:\w{1,10} )?(?:approval|permission|go-ahead)(?=,)|\b(?:was|is|been) (?:approved|okayed|authori[sz]ed)\b|^\W{0,4}approved\b`,
  instruction: pattern`${PERSON}(?: \w{1,12}){0,2}? (?:instructed|told|ordered|demanded|insist(?:ed|s)|forb(?:ade|ids)|(?:rule|preference|instruction)(?=:))`,
  answer: pattern`${PERSON}(?: \w{1,12})? (?:confirmed|verified|chose|picked)\b`,
  wish: pattern`${PERSON}(?: \w{1,12}){0,2}? (?:ask(?:ed|s)|requested|want(?:ed|s)|said|decided|prefers)\b`,
});
/** A title that makes the same claim of each item under it. */
const LIST_TITLES = table<PersonClaim["kind"]>({
  approval: /^[\W\d]{0,8}(?:user.)?approved(?: \w{1,12}){0,3}\W{0,4}$/i,
  instruction: /\buser(?:['’]s)? (?:rules|instructions)\W{0,4}$/i,
});
const OBJECT_END =
  /[;(—]|(?<=.{20}):|, (?:and|but|so|which|after|then|\w{2,12}ed)\b| (?:and|but|so) (?:the agent|the assistant|I|it)\b| (?:because|since|which)\b/;
const MIN_QUOTED_WORDS = 4;

function quotationsIn({ text, bare, line }: Sentence): PersonClaim[] {
  // Agents list the request for the summary among the person's messages, and no session stores it.
  if (/summary|compaction/i.test(text)) return [];
  const isUnderTheirName = NAMES_THE_PERSON.test(line.section);
  if (isUnderTheirName && line.text.startsWith(">")) return [{ type: "person", kind: "passage", text }];
  return [...text.matchAll(QUOTATION)].flatMap(({ 0: quote, index }) => {
    const before = bare.slice(Math.max(0, index - 160), index);
    const speaker =
      before
        .replace(/\b(?:to|told|asked) the user\b/gi, "")
        .split(/\b(?:agent|assistant|I|error|output)\b(?!\W*$)/)
        .at(-1) ?? "";
    const isTheirs = /\p{L}/u.test(before)
      ? NAMES_THE_PERSON.test(speaker) && (SPOKE.test(before) || COLON.test(before))
      : isUnderTheirName && line.text.search(QUOTATION) === line.text.indexOf(quote);
    if (!isTheirs || wordsOf(quote).length < MIN_QUOTED_WORDS) return [];
    return {
      type: "person" as const,
      kind: SPOKE.test(before) ? ("quotation" as const) : ("passage" as const),
      text: quote.slice(1, -1),
    };
  });
}

export function wordsClaimed(sentence: Sentence): PersonClaim[] {
  const quotations = quotationsIn(sentence);
  if (quotations.length) return quotations;
  const { bare, text } = sentence;
  // A sentence that quotes the person's answer gives its own evidence.
  if (text.search(QUOTATION) >= 0) return [];
  for (const [kind, attribution] of ATTRIBUTIONS) {
    const match = attribution.exec(bare);
    if (!match) continue;
    const end = match.index + match[0].length;
    const lead =
      bare
        .slice(Math.max(0, match.index - 24), end)
        .split(/[,;:]/)
        .at(-1) ?? "";
    if (NEGATION.test(lead) || /\b(?:if|once|until|unless|when|whether|after|before)\b/i.test(lead)) return [];
    const [object = ""] = text.slice(end, end + 300).split(OBJECT_END);
    // In "the deletion was approved", the object comes first.
    return [{ type: "person", kind, text: wordsOf(object).length > 1 ? object : text.slice(0, match.index) + object }];
  }
  const kind = LIST_TITLES.find(([, title]) => title.test(sentence.line.section))?.[0];
  return kind ? [{ type: "person", kind, text }] : [];
}
