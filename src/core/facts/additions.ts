// What a text tells that its conversation never did.
import type { Entry } from "../session/message.ts";
import { sentencesOf } from "../text/sentences.ts";
import { stem, wholeWordsOf } from "../text/words.ts";

/** Of a sentence's words, the share that has to be new. A paraphrase keeps more of the old ones. */
const NEW_SHARE = 0.5;
/** How a summary speaks of a conversation, in words that the conversation need not hold. */
const NARRATION = "user agent assistant asked wants said requested explained found then that this with were have";

const stemsOf = (text: string): string[] =>
  wholeWordsOf(text.toLowerCase())
    .filter((term) => term.length > 3 || /[^a-z]/.test(term))
    .map(stem);

/** The sentences of `text` that are mostly made of words which neither the person nor the agent used. */
export function sentencesBeyond(history: readonly Entry[], text: string): string[] {
  const said = history.map(({ role, content, typed = "" }) => (role === "assistant" ? content : typed));
  const known = new Set(stemsOf([NARRATION, ...said].join("\n")));
  return sentencesOf(text)
    .map((sentence) => sentence.text)
    .filter((sentence) => {
      const stems = stemsOf(sentence);
      const added = stems.filter((each) => !known.has(each)).length;
      return !sentence.startsWith("#") && added > 1 && added > NEW_SHARE * stems.length;
    });
}
