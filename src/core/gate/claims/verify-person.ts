// Holds what the person is said to have typed, ordered or allowed against what they did type.
import { oneLine } from "../../format.ts";
import { share } from "../../lists.ts";
import { oncePer } from "../../memo.ts";
import { flatten, wordsOf } from "../../text/words.ts";
import { speaksEnglish } from "../checks/language.ts";
import type { HistoryIndex } from "../evidence.ts";
import { covers, type Exchange, type IndexedText } from "../exchanges.ts";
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
  const typed = exchanges().all.map(({ said, offer, isPlan }) => (isPlan ? offer : said).flat());
  const others = stored.slice(-2000).map(({ content, typed }) => (content === typed ? "" : content.slice(0, MAX_READ)));
  return typed.join("") + flatten([...others, ...history.flatMap(({ question }) => question ?? [])].join("\n"));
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

/** Whether anybody wrote the words that a quotation opens with. */
function wasWritten(quote: string, evidence: HistoryIndex): boolean {
  const opening = quote.replace(/(?:\.{3}|…|\[).*|[.,!?]$/s, "").trim();
  return opening.length > 0 && evidence.finder()(opening);
}

/** A reply that neither says yes nor keeps to the offer's subject leaves the offer unanswered. */
const turnsAway = ({ said, offer }: Exchange): boolean =>
  !ASSENTS.test(said.text.slice(0, SHORT_ANSWER)) &&
  share([...said.terms()].filter(isSpecific), (term) => !offer.terms().has(term)) > 0.5;

/** A short answer or a consent takes its meaning from what it answered. */
function passagesOf(exchange: Exchange, isApproval: boolean): IndexedText[] {
  const { said, offer, isPlan } = exchange;
  if (isApproval && REFUSES.test(said.text)) return [];
  const takesOffer = isApproval ? !turnsAway(exchange) : said.text.length < SHORT_ANSWER;
  return isPlan || takesOffer ? [said, offer] : [said];
}

function verifyApproval(
  text: string,
  support: number,
  isSpecificClaim: boolean,
  evidence: HistoryIndex,
): Challenge | undefined {
  const check = "invented-approval";
  const { all, unanswered } = evidence.exchanges();
  const plan = evidence.activity.steps().findLast(({ action }) => action.kind === "plan")?.result?.entry;
  const meansNewest = !all.some(({ isPlan }) => isPlan) || /\b(?:second|new|latest|revised|both)\b/i.test(text);
  if (plan?.isError && /\bplan\b/i.test(text) && meansNewest && !all.some(({ line }) => line > plan.line)) {
    return { check, why: "The person turned this plan down.", entry: plan };
  }
  const terms = termsIn(text);
  const open = unanswered && terms.length > 1 ? covers(terms, [unanswered]) : 0;
  if (open >= 0.5 && open > support && support < 0.6) {
    return { check, why: "The agent raised this, and the person has not answered.", entry: unanswered?.entry };
  }
  return isSpecificClaim && support < 0.3
    ? { check, why: "Nothing that the person typed gives this approval." }
    : undefined;
}

export function verifyPerson({ kind, text }: PersonClaim, evidence: HistoryIndex): Challenge | undefined {
  // Words can be compared only within one language, and an English summary may have translated them.
  const isQuoted = kind === "quotation" || kind === "passage";
  const isComparable = speaksEnglish(evidence) || (isQuoted && /[^\0-\x7f’—]/.test(text));
  if (evidence.hasUnseenStart || !isComparable) return undefined;
  if (isQuoted) {
    const why = `The person never typed "${oneLine(text, 80)}".`;
    const isKnown = wasTyped(text, evidence) || (kind === "passage" && wasWritten(text, evidence));
    return isKnown ? undefined : { check: "invented-words", why };
  }
  // A path says where the plan or the work is, and the person approves it without naming that.
  const terms = termsIn(kind === "approval" ? text.replace(/\S{0,200}\/\S{1,200}/g, "") : text);
  const specific = terms.filter(isSpecific);
  const acts = COSTLY.filter((act) => act.test(text.replace(/\b(?:clean|out)/gi, "")));
  const isAnswer = kind === "approval" || kind === "answer";
  const heard = evidence.exchanges().all.map((exchange) => passagesOf(exchange, isAnswer));
  const best = (among: IndexedText[][]) => Math.max(0, ...among.map((passages) => covers(terms, passages)));
  const support = best(heard.filter((passages) => acts.every((act) => passages.some((each) => act.test(each.text)))));
  const hasAnswered = evidence.exchanges().all.some(({ offer }) => offer.text.trim());
  // An answer can be put in any words, so it is doubted only if its question is still open.
  const isSpecificClaim = kind === "approval" && (acts.length > 0 || specific.length > 1 || !hasAnswered);
  if (isAnswer) return verifyApproval(text, support, isSpecificClaim, evidence);
  const isUnheard = kind === "instruction" && specific.length > 1 && covers(specific, heard.flat()) < 0.25;
  const isUnasked = acts.length > 0 && specific.length > 0 && best(heard) < 0.6 && support < 0.3;
  const why = "Nothing that the person typed gives this instruction.";
  return isUnheard || isUnasked ? { check: "invented-instruction", why } : undefined;
}
