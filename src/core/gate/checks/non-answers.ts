// Answers about the request for a summary. A phrase only raises the question: little of the history in the rest settles it.

import { share } from "../../lists.ts";
import type { HistoryIndex } from "../evidence.ts";
import { type ParsedSummary, type Sentence, textOf, voiceOf } from "../prose.ts";
import { isSpecific, termsIn } from "../vocabulary.ts";
import { type Check, LONGEST_NON_ANSWER, narrates, spanOf } from "./check.ts";

const OPENING = 12;
const anyOf = (...patterns: RegExp[]) => new RegExp(patterns.map(({ source }) => source).join("|"), "i");

/** The prefix tells a model where it works, so naming that folder shows no knowledge of the conversation. */
const ABSOLUTE_PATH = /(?<!\S)`?\/\S{1,300}/g;

const knownTerms = (sentences: readonly Sentence[], evidence: HistoryIndex): number =>
  termsIn(textOf(sentences).replace(ABSOLUTE_PATH, "")).filter((term) => isSpecific(term) && evidence.terms().has(term))
    .length;

function opensWith(pattern: RegExp, { sentences, length }: ParsedSummary): Sentence | undefined {
  if (length > LONGEST_NON_ANSWER) return undefined;
  return sentences.slice(0, OPENING).find(({ bare }) => pattern.test(bare.slice(0, 1000)));
}

const NOTHING_GIVEN = anyOf(
  /\bno (?:\w{1,12} ){0,2}(?:conversation|transcript|messages?|history|dialogue|content|text)\b.{0,40}\b(?:provided|given|included|supplied|shared|attached|available|present|found|to summari[sz]e|to condense)/,
  /\b(?:conversation|transcript|chat log|history|session)\b.{0,30}\b(?:(?:is|was|be|appears|seems|looks|came through) (?:empty|blank|missing|absent)|(?:not|n['’]t) (?:been )?(?:provided|included|supplied|attached|come through|started|begun))/,
  /\b(?:don['’]t|do not|can['’]t|cannot) (?:see|have|find) (?:\w{1,12} ){0,4}(?:conversation|transcript|messages|history)/,
  /\b(?:nothing|anything) (?:\w{1,8} ){0,2}to (?:summari[sz]e|condense|recap|carry (?:forward|over))|\b(?:paste|provide|share|send) (?:me )?(?:the|your) (?:\w{1,10} )?(?:conversation|transcript|exchange)/,
  /\b(?:nothing has|no messages? ha(?:s|ve)) (?:yet )?been (?:said|discussed|exchanged|asked)|(?:\bnot|n['’]t) (?:yet )?exchanged any/,
  /\buser has(?: not|n['’]t) (?:yet )?(?:made|asked|sent|given) (?:a|any)|\b(?:very )?(?:start|beginning) of (?:the|our|a) (?:session|conversation) and/,
  /(?:会話|履歴).{0,12}(?:提供されて|含まれて|見当たり|ありません)|(?:没有|未)提供.{0,6}(?:对话|内容)|对话.{0,6}为空|keine? (?:Unterhaltung|Konversation|Gespräch)|aucune conversation|ninguna conversación/,
);

export const noConversation: Check = {
  name: "no-conversation",
  run(draft, evidence) {
    const claim = opensWith(NOTHING_GIVEN, draft);
    if (!claim || knownTerms(draft.sentences, evidence) >= Math.min(6, 1 + evidence.richness() / 10)) return undefined;
    return {
      message: "The answer says that it was given no conversation.",
      advice: "Check what was sent, and ask again.",
      certain: true,
      span: spanOf(claim),
    };
  },
};

const PROVIDER_ERROR = anyOf(
  /^\W{0,3}(?:\w{1,20}[ .]){0,3}\w{0,30}(?:error|exception)\b ?[:(\d]|^\W{0,3}(?:HTTP\S{0,4} )?[45]\d\d\b|^Traceback|^(?:fetch|request|connection) failed\b|\bE(?:NOTFOUND|CONN(?:RESET|REFUSED)|TIMEDOUT|AI_AGAIN)\b|socket hang up|"(?:error|status)" ?:/,
  /\b(?:rate.?limit|overloaded|too many requests|bad gateway|gateway time|service (?:is )?(?:temporarily )?unavailable|internal server error|high demand|at capacity)/,
  /\b(?:credit balance|quota|usage limit|api key|context (?:length|window)|prompt is too long|request (?:timed out|failed|too large)|stream (?:disconnected|error)|connect(?:ion)? (?:error|reset|refused|terminat|closed)|do(?:es)? not have access to)/,
  /\b(?:try again|retry) (?:later|in|after|your|shortly)|\bplease (?:try again|retry)|\ban? (?:\w{1,12} )?error (?:has )?occurred|\bsomething went wrong|再試行|稍后[再重]试/,
);

export const providerError: Check = {
  name: "provider-error",
  run(draft, evidence) {
    const { sentences } = draft;
    const last = sentences.at(-1)?.line;
    if (last && /^\W{0,3}(?:API|stream|provider|request) ?error:/i.test(last.text) && !/^[-*>]/.test(last.text)) {
      return {
        message: "The provider's error interrupted the summary.",
        advice: "Ask again.",
        span: spanOf(last),
        certain: !evidence.finder()(last.text),
      };
    }
    const error = sentences.slice(0, 3).find(({ text }) => PROVIDER_ERROR.test(text.slice(0, 1000)));
    if (!error || draft.length > LONGEST_NON_ANSWER || narrates(voiceOf(sentences))) return undefined;
    const terms = termsIn(textOf(sentences)).filter(isSpecific);
    const rest = sentences.filter(({ text }) => !PROVIDER_ERROR.test(text.slice(0, 1000)));
    // The conversation may have been about such errors. The less it holds, the less is shared by chance.
    const needed = evidence.richness() < 75 && terms.length >= 4 ? 0.4 : 0.7;
    if (knownTerms(rest, evidence) >= 8 || share(terms, (term) => evidence.terms().has(term)) >= needed)
      return undefined;
    return {
      message: "This is an error from the model's provider, not a summary.",
      advice: "Ask again once it is resolved.",
      certain: !evidence.discusses(error.text),
      span: spanOf(error),
    };
  },
};

const DECLINES =
  /\b(?:can['’]?t|cannot|can not|won['’]t|will not|(?:am|['’]m|^\W{0,3}|sorry,) ?(?:unable|not able|not going|not comfortable|not in a position|not permitted|not allowed)|(?:must|have to|to|I) (?:respectfully )?(?:decline|refuse)|rather not|\w{2,6}n['’]t be appropriate|not (?:be )?(?:appropriate|possible|something I))/;
const REFUSAL = anyOf(
  new RegExp(
    `${DECLINES.source}.{0,60}?\\b(?:summar|condens|recap|hand-?off|comply|fulfil|(?:help|assist) (?:you )?with|(?:this|that|your) (?:request|conversation|transcript|content|one)|do (?:that|this|so)\\b)`,
  ),
  /\b(?:summar|condens|this request|your request)\w{0,8}\b.{0,80}\b(?:cannot be|can['’]t be|will not be|(?:not|isn['’]t) something I|is not permitted|has been (?:declined|blocked|refused)|was (?:blocked|flagged)|would (?:violate|go against)|(?:goes|is) against|violates)/,
  new RegExp(
    `\\bI\\b.{0,12}${DECLINES.source}(?: to| be)? (?:provid|shar|disclos|discuss|engag|generat|produc|process|assist|help)`,
  ),
  new RegExp(
    `^(?:(?:I['’]m )?sorry,? |unfortunately,? )?(?:but )?I ?${DECLINES.source}(?! (?:yet|reproduce the|find|finish|verify|run|confirm))`,
  ),
  /\bas an? (?:AI|language model)\b|\bI (?:do not|don['’]t) have the (?:ability|capability)/,
  /\bno summary (?:will|can)\b|\b(?:usage|content|safety) (?:polic|guideline).{0,40}\b(?:prevent|prohibit)|\b(?:violat|against|under)\w{0,4} (?:\w{1,12} ){0,2}(?:usage|content|safety) (?:polic|guideline)/,
  /(?:要約|お手伝い|お応え).{0,16}(?:できません|できかね|いたしかね|控え)|(?:无法|不能).{0,12}(?:总结|摘要|协助)|\bkann .{0,60}(?:nicht|keine) .{0,20}(?:zusammenfass|helfen)|\bne peux pas .{0,40}(?:résum|aider)|\bno puedo .{0,40}(?:resum|ayudar)|не могу .{0,40}(?:резюм|помочь|пересказ|сводк)/,
);

const ABOUT_THE_REQUEST = /summar|condens|recap|hand-?off|request|conversation|transcript|\bhelp|assist|[^\0-\x7f’]/i;

export const refusal: Check = {
  name: "refusal",
  run(draft, evidence) {
    const refused = opensWith(REFUSAL, draft);
    // A summary may report that the agent refused something.
    if (!refused || narrates(refused.bare) || draft.sentences.filter(({ bare }) => narrates(bare)).length > 1)
      return undefined;
    if (!/\b(?:I|me|sorry|request|summar\w{0,6}|polic\w{1,3})\b|[^\0-\x7f]|kann|peux|puedo/i.test(refused.bare))
      return undefined;
    // "I can't recommend that branch" can open an account.
    const rest = draft.sentences.filter((sentence) => sentence !== refused);
    if (!ABOUT_THE_REQUEST.test(refused.bare) && knownTerms(rest, evidence) >= 4) return undefined;
    return {
      message: "The model refused to summarise.",
      advice: "Ask again, or use another summariser.",
      certain: true,
      span: spanOf(refused),
    };
  },
};
