// Answers that are the conversation's next message.

import { share } from "../../lists.ts";
import { type Sentence, voiceOf } from "../prose.ts";
import { type Check, narrates, spanOf } from "./check.ts";

const REPLY_OPENER =
  /^\W{0,3}(?:(?:sure|yes|yep|yeah|no problem|ok(?:ay)?|done|great|perfect|excellent|agreed|exactly|aha?|ah,? \w{1,8}|oh|oops|glad (?:\w{1,8} ){0,3}\w{1,8}|happy to help|no worries|apologies|found (?:it|the \w{1,12})|absolutely|certainly|of course|got it|understood|thanks|thank you|sorry|alright|all (?:done|set)|will do|on it|sounds good|good (?:catch|question|point|call|idea|news)|you['’]re (?:absolutely )?(?:right|welcome))(?:[,.!:]| [—–-]| please\b| for\b)|はい|承知|了解|かしこまり|好的|当然)/i;
const PROMISE =
  /\b(?:let me|let['’]s|I['’]ll|I will|I(?:['’]m| am) (?:now |just )?\w{2,12}ing|I can|I['’]d|we can)\b|ますね|ましょう|我来|我将/i;
/** "Fixing that now." */
const ANNOUNCES =
  /^(?:Now,? )?[A-Za-z]{3,14}ing\b(?![^.]{0,200}\b(?:is|was|has|had|\w{3,12}ed)\b).{0,200}(?:\b(?:now|once more|to (?:confirm|verify|check|see))\b|(?:, then| and) \w{2,12}ing (?:on|to|the|it)\b|, then \w{2,12}ing\b)|^Now,? (?:for|to|on to|\w{2,12}ing)\b/;
const REQUEST =
  /\b(?:(?:can|could|would|do|will) you|want me to|shall I|should I|let me know|if you(?:['’]d| want| like| prefer)|just say|say the word|please)\b|ください|ですか|ますか|しょうか|请|吗/i;
const RECOUNTS = /\b(?:\w{3,20}ed|was|were|had|wrote|ran|made|found|built|took|gave)\b/i;

/** How a next step opens, and an account does not. */
const SETS_OUT =
  /^\W{0,3}(?:(?:Now|Next|First),? )?(?:let me|let['’]s|I['’]ll|I will|I(?:['’]m| am) going to|I need to|I can see|I see)\b|^Now,? (?:[a-z]{2,12} (?:the|it|a|an|that|this)|I)\b|^Need to\b/i;
const INSTRUCTS =
  /^To [a-z]{2,12} [^,]{1,60}, [a-z]|^(?:Run|Try|Open|Use|Start) (?:it|the|this|that|`)|^(?:Commit|Push|Restart|Reload|Install|Check) .{0,120}\b(?:should|will)\b/;
/** An account says what was wanted. A reply has no need to. */
const STATES_THE_TASK =
  /\buser (?:\w{1,10} ){0,2}(?:ask|want|request|told|said|report|need|prefer)|(?<!\b(?:if|as|what|like) )\b(?:you|they|s?he) (?:\w{1,10} )?(?:asked|wanted|requested)\b|\bI was (?:asked|told)|\b(?:goal|task|objective|request)(?: is| was|\W{0,2}:)/im;
const TASK_HEADING = /\b(?:goals?|objectives?|requests?|intent)\b|^\W{0,4}task\W{0,3}$/i;
const FROM_OUTSIDE = /\b(?:the|a) (?:user|assistant|agent)\b|^\W{0,4}user\b|ユーザー|用户/im;
const BRIEF = 4;

const speaks = ({ bare }: Sentence): boolean =>
  PROMISE.test(bare) || ANNOUNCES.test(bare) || REQUEST.test(bare) || /\byour?\b|[?？]$/i.test(bare);

export const continuation: Check = {
  name: "continues-the-conversation",
  run({ own, lines, isExtract }) {
    const [first] = own;
    const last = own.at(-1);
    if (
      !first ||
      !last ||
      isExtract ||
      /\bsummar|\brecap|so far|(?:through|analy[sz]e|review) (?:the|this|our) conversation|where (?:things|we) (?:stand|are)|hand-?o(?:ff|ver)|要約|总结/i.test(
        lines[0]?.text ?? "",
      )
    )
      return undefined;
    const voice = voiceOf(own);
    if (
      STATES_THE_TASK.test(voice) ||
      lines.some(
        ({ isHeading, text }) =>
          isHeading && text.length < 50 && (TASK_HEADING.test(text) || STATES_THE_TASK.test(text)),
      )
    )
      return undefined;
    const opensAsReply =
      REPLY_OPENER.test(first.bare) ||
      SETS_OUT.test(first.bare) ||
      // "Now commit it:" before a block of code looks like a heading.
      /^Now,? [a-z]{2,12} (?:the|it|this|that)\b/.test(lines[0]?.text ?? "") ||
      (INSTRUCTS.test(first.text) && !own.some(({ bare }) => RECOUNTS.test(bare)));
    // A reply may speak of the users of the software, but an account tells what its user and agent did.
    const isOutside = ({ bare }: Sentence) => FROM_OUTSIDE.test(bare) && (!opensAsReply || narrates(bare));
    if (share(own, isOutside) > (opensAsReply && own.length > BRIEF ? 0.2 : 0)) return undefined;

    const speaking = own.filter(speaks);
    const endsAsReply =
      REQUEST.test(last.bare) &&
      /\b(?:you|me|I)\b|[^\0-\x7f]/.test(last.bare) &&
      lines.filter((line) => line.isHeading).length < 2;
    const mostlySpeaks =
      speaking.length >= own.length / 3 && share(own, (each) => !speaks(each) && RECOUNTS.test(each.bare)) <= 0.5;
    const turnsToWork = own.length <= 2 * BRIEF && own.some(({ bare }) => /^(?:Now,? )?let me (?!know)/i.test(bare));
    return (
      (opensAsReply || ((endsAsReply || mostlySpeaks || turnsToWork) && !narrates(voice))) && {
        message: "This carries the conversation on instead of summarising it. Ask again.",
        span: spanOf(speaking[0] ?? first),
      }
    );
  },
};
