// Tells what a sentence states as fact from what it wishes, asks or sets as a goal.
import { blank } from "../../text/spans.ts";
import { QUOTATION } from "../layers.ts";
import type { Sentence } from "../prose.ts";
import { anyOf, NEGATION } from "../vocabulary.ts";

/** What makes a wish of the rest of its sentence, and what makes a condition or a request of its clause. */
const WISH =
  /\b(?:will|would|should|shall|must|could|might|may|needs?|to be|yet to|ensur\w{1,3}|make sure|verify|confirm|goal|aim|means|criteri\w{1,2}|todo|expect\w{0,3}|so that|whether)\b|['’]ll\b|^\W{0,4}next\b|予定|必要|べき|计划|需要|确保/i;
const CONDITION =
  /\b(?:if|once|until|unless|when(?:ever)?|before|only|ask\w{0,3}|want\w{0,3}|(?<!pull )request\w{0,3}|requir\w{1,3}|propos\w{1,3}|suggest\w{0,3}|offer\w{0,3}|tried|trying|attempt\w{0,3}|claim\w{0,3}|said|get(?:ting)?|mak(?:e|ing)|keep(?:ing)?|check (?:that|the)|to (?:check|see))\b/i;
const UNREAL = anyOf(WISH, CONDITION);
/** A title under which the present tense tells what is to be reached. */
const TARGETS = /\b(?:criteria|goals?|expected|done when|requirements|constraints|ensure|make sure)\b/i;
const PAST = /\b(?:\w{2,12}ed|was|were|came|went|ran|gave)\b/i;
/** A bare outcome, as in "`npm test`, which passed", stays with what it is the outcome of. */
const CLAUSE_END =
  /(?<=[;,、，—]|->|→| - | (?=but |while |although ))(?! ?(?:(?:which|it|they|everything|all) )?(?:pass|green|ok\b))/i;

export interface Clause {
  /** All of it, and what it states, without inline code. Neither holds quotations. */
  text: string;
  bare: string;
  end: number;
}

/** The clauses that are stated as fact. */
export function statementsOf({ text, bare, line }: Sentence): Clause[] {
  const isOpen = /^(?:[-*]|\d{1,3}\.) \[(?: |todo)\]/i.test(line.text);
  if (/[?？]$/.test(text)) return [];
  const isFirst = line.text.indexOf(text) < 12;
  const unquoted = text.replace(QUOTATION, blank);
  let end = 0;
  let isWish = false;
  return bare.split(CLAUSE_END).flatMap((clause) => {
    const start = end;
    end += clause.length;
    const continuesWish = isWish && bare[start - 1] !== ";";
    isWish = continuesWish || WISH.test(clause);
    const isTarget = (isOpen && isFirst) || ((isOpen || TARGETS.test(line.section)) && !PAST.test(clause));
    // In "not committed, pushed or merged", the denial reaches past the comma.
    const isDenied = /^[^;]*\bn?or\b/.test(bare.slice(start)) && NEGATION.test(bare.slice(0, start));
    // A wish or a condition reaches forwards, so what is told in the past before it stands.
    const [stated = ""] = clause.split(UNREAL, 1);
    if (continuesWish || isTarget || isDenied || (stated !== clause && !PAST.test(stated))) return [];
    return [{ text: unquoted.slice(start, end), bare: stated, end }];
  });
}
