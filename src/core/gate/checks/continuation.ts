// Answers that are the conversation's next message.
import { share } from "../../lists.ts";
import { type Sentence, voiceOf } from "../prose.ts";
import { type Check, narrates, spanOf } from "./check.ts";

const OPENS_A_REPLY =
  /^\W{0,3}(?:(?:sure|yes|yep|yeah|no problem|ok(?:ay)?|done|great|perfect|excellent|agreed|exactly|oh|absolutely|certainly|of course|got it|understood|thanks|thank you|sorry|alright|all (?:done|set)|sounds good|good \w{4,8}|found (?:it|the \w{1,12})|you['’]re \w{1,10}(?: right)?)(?:[,.!:]| [—–-]| please\b| for\b)|(?:(?:now|next|first),? )?(?:let me|let['’]s|I['’]ll|I will|I(?:['’]m| am) going to|I need to|I see)\b|now,? [a-z]{2,12} (?:the|it|an?|that|this)\b|to [a-z]{2,12} [^,]{1,60}, [a-z]|はい|承知|了解|好的)/i;
const ADDRESSES =
  /\b(?:let me|let['’]s|I['’](?:ll|d)|I (?:will|can)|I(?:['’]m| am) (?:now )?\w{2,12}ing|your?|want me to|sh(?:all|ould) I|please)\b|^\w{3,14}ing\b.{0,200}\bnow\b|[?？]$|ますね|ください|しょうか|我来|请/i;
const ASKS = /\b(?:(?:can|could|would|do) you|want me to|sh(?:all|ould) I|let me|if you)\b/i;
/** An account calls itself one, or says what was wanted. A reply has no need to. */
const GIVES_ACCOUNT =
  /\bsummar|\brecap|so far|hand-?o(?:ff|ver)|\b(?:I was|you|they) (?:asked|wanted|told)|^[\W\d]{0,8}(?:\w{1,10} ){0,2}(?:goals?|tasks?|objectives?|requests?|intent)\b|\bthe user\b|要約|总结/im;

export const continuation: Check = {
  name: "continues-the-conversation",
  run({ sentences, lines, uncoded }) {
    if (GIVES_ACCOUNT.test(uncoded) || narrates(voiceOf(sentences))) return undefined;
    const addresses = ({ bare }: Sentence) => ADDRESSES.test(bare.slice(0, 1000));
    const isReply =
      OPENS_A_REPLY.test(lines[0]?.text ?? "") ||
      share(sentences, addresses) >= 0.4 ||
      (ASKS.test(sentences.at(-1)?.bare ?? "") && lines.filter(({ isHeading }) => isHeading).length < 2);
    const telling = sentences.find(addresses) ?? sentences[0];
    const message = "This seems to carry the conversation on instead of summarising it.";
    return isReply && { message, advice: "Ask again.", span: telling && spanOf(telling) };
  },
};
