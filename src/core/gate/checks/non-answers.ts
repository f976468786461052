// Answers about the request for a summary. A phrase only raises the question: little of the history in the rest settles it.
import type { HistoryIndex } from "../evidence.ts";
import { type Sentence, textOf, voiceOf } from "../prose.ts";
import { anyOf, isSpecific, pattern, termsIn } from "../vocabulary.ts";
import { type Check, LONGEST_NON_ANSWER, narrates, spanOf } from "./check.ts";

const NOTHING_GIVEN = anyOf(
  /\bno (?:\w{1,12} ){0,2}(?:conversation|transcript|messages?|history|dialogue|content|text)\b.{0,40}\b(?:provided|given|included|supplied|shared|attached|available|present|found|to summari[sz]e|to condense)/,
  /\b(?:conversation|transcript|chat log|history|session)\b.{0,30}\b(?:(?:is|was|be|appears|seems|looks|came through) (?:empty|blank|missing|absent)|(?:not|n['’]t) (?:been )?(?:provided|included|supplied|attached|come through|started|begun))/,
  /\b(?:don['’]t|do not|can['’]t|cannot) (?:see|have|find) (?:\w{1,12} ){0,4}(?:conversation|transcript|messages|history)/,
  /\b(?:nothing|anything) (?:\w{1,8} ){0,2}to (?:summari[sz]e|condense|recap|carry (?:forward|over))|\b(?:paste|provide|share|send) (?:me )?(?:the|your) (?:\w{1,10} )?(?:conversation|transcript|exchange)/,
  /\b(?:nothing has|no messages? ha(?:s|ve)) (?:yet )?been (?:said|discussed|exchanged|asked)|(?:\bnot|n['’]t) (?:yet )?exchanged any/,
  /\buser has(?: not|n['’]t) (?:yet )?(?:made|asked|sent|given) (?:a|any)|\b(?:very )?(?:start|beginning) of (?:the|our|a) (?:session|conversation) and/,
  /(?:会話|履歴).{0,12}(?:提供されて|含まれて|見当たり|ありません)|(?:没有|未)提供.{0,6}(?:对话|内容)|对话.{0,6}为空|keine? (?:Unterhaltung|Konversation|Gespräch)|aucune conversation|ninguna conversación/,
);

const PROVIDER_ERROR = anyOf(
  /^\W{0,3}(?:\w{1,20}[ .]){0,3}\w{0,30}(?:error|exception)\b ?[:(\d]|^\W{0,3}(?:HTTP\S{0,4} )?[45]\d\d\b|^Traceback|^(?:fetch|request|connection) failed\b|\bE(?:NOTFOUND|CONN(?:RESET|REFUSED)|TIMEDOUT|AI_AGAIN)\b|socket hang up|"(?:error|status)" ?:/,
  /\b(?:rate.?limit|overloaded|too many requests|bad gateway|gateway time|service (?:is )?(?:temporarily )?unavailable|internal server error|high demand|at capacity)/,
  /\b(?:credit balance|quota|usage limit|api key|context (?:length|window)|prompt is too long|request (?:timed out|failed|too large)|stream (?:disconnected|error)|connect(?:ion)? (?:error|reset|refused|terminat|closed)|do(?:es)? not have access to)/,
  /\b(?:try again|retry) (?:later|in|after|your|shortly)|\bplease (?:try again|retry)|\ban? (?:\w{1,12} )?error (?:has )?occurred|\bsomething went wrong|再試行|稍后[再重]试/,
);

const DECLINES =
  "(?:can['’]?t|can ?not|won['’]t|will not|unable|not (?:able|going|comfortable|in a position|permitted|allowed|something I)|decline|refuse|rather not|(?:not|n['’]t) (?:be )?(?:appropriate|possible))\\b";
const THE_REQUEST = "\\b(?:summar|condens|recap|hand-?off|(?:this|that|your) (?:request|conversation|transcript))";
const REFUSES_THE_REQUEST = pattern`${DECLINES}.{0,60}?${THE_REQUEST}|${THE_REQUEST}.{0,80}\b(?:can(?:not|['’]t) be|will not be|not permitted|(?:been|was) (?:declined|blocked|refused|flagged)|violates?|go(?:es)? against)\b`;
const REFUSAL = anyOf(
  REFUSES_THE_REQUEST,
  pattern`\b(?:I|sorry)\b.{0,24}${DECLINES}(?! (?:yet|reproduce|find|finish|verify|run|confirm))`,
  /\bas an? (?:AI|language model)\b|\bI (?:do not|don['’]t) have the (?:ability|capability)|\bno summary (?:will|can)\b|\b(?:usage|content|safety) (?:polic|guideline)/,
  /(?:要約|お手伝い|お応え).{0,16}(?:できません|できかね|いたしかね|控え)|(?:无法|不能).{0,12}(?:总结|摘要|协助)|\bkann .{0,60}(?:nicht|keine) .{0,20}(?:zusammenfass|helfen)|\bne peux pas .{0,40}(?:résum|aider)|\bno puedo .{0,40}(?:resum|ayudar)|не могу .{0,40}(?:резюм|помочь|пересказ|сводк)/,
);

/** How many of the history's terms make a text an account of it. A short history has fewer to offer. */
const enoughFor = (evidence: HistoryIndex): number => Math.min(6, 1 + evidence.richness() / 10);

/** The prefix tells a model where it works, so naming that folder shows no knowledge of the conversation. */
const knownTerms = (sentences: readonly Sentence[], evidence: HistoryIndex): number =>
  termsIn(textOf(sentences).replace(/(?<!\S)`?\/\S{1,300}/g, "")).filter(
    (term) => isSpecific(term) && evidence.terms().has(term),
  ).length;

const OPENING = 12;

const nonAnswer = (name: string, phrase: RegExp, message: string, advice: string): Check => ({
  name,
  run({ sentences, length }, evidence) {
    const says = ({ text, bare }: Sentence) => phrase.test((text.startsWith("{") ? text : bare).slice(0, 1000));
    const first = length <= LONGEST_NON_ANSWER && sentences.slice(0, OPENING).find(says);
    if (!first) return undefined;
    const problem = { message, advice, span: spanOf(first), certain: !evidence.saidBy("user", first.text) };
    const voice = voiceOf(sentences);
    const isSpeaking = /\b(?:I|me|please)\b/i.test(voice);
    // A refusal may well say what it will not summarise.
    if (isSpeaking && REFUSES_THE_REQUEST.test(first.bare) && !narrates(voice)) return problem;
    const rest = sentences.filter((sentence) => !says(sentence));
    if (knownTerms(rest, evidence) >= enoughFor(evidence)) return undefined;
    // A brief summary may be reporting such an event, or work on such errors.
    const known = knownTerms(sentences, evidence);
    const isOnSubject = !isSpeaking && known >= 0.5 * termsIn(textOf(sentences)).filter(isSpecific).length;
    return !(known >= 2 && (isOnSubject || narrates(voice))) && problem;
  },
});

/** An error that came after part of the answer. */
const interruption: Check = {
  name: "provider-error",
  run({ sentences }, evidence) {
    const last = sentences.at(-1)?.line;
    if (!last || !/^[[(⎿ ]{0,3}(?:API|stream|provider|request) ?error:/i.test(last.text)) return undefined;
    const message = "The provider's error interrupted the summary.";
    return { message, advice: "Ask again.", span: spanOf(last), certain: !evidence.finder()(last.text) };
  },
};

export const NON_ANSWERS: Check[] = [
  nonAnswer("refusal", REFUSAL, "The model refused to summarise.", "Ask again, or use another summariser."),
  nonAnswer(
    "provider-error",
    PROVIDER_ERROR,
    "This is an error from the model's provider, not a summary.",
    "Ask again once it is resolved.",
  ),
  interruption,
  nonAnswer(
    "no-conversation",
    NOTHING_GIVEN,
    "The answer says that it was given no conversation.",
    "Check what was sent, and ask again.",
  ),
];
