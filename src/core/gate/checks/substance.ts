// Answers with no prose to speak of.

import { share } from "../../lists.ts";
import { pathsIn } from "../../text/paths.ts";
import { keepOnly } from "../../text/spans.ts";
import { wordsOf } from "../../text/words.ts";
import { textOf } from "../prose.ts";
import { isSpecific, termsIn } from "../vocabulary.ts";
import { type Check, LONGEST_NON_ANSWER, MIN_PROSE, narrates } from "./check.ts";

const DELIBERATES =
  /^\W{0,3}(?:ok(?:ay)?|hmm+|wait|alright|actually|so|right|yes|maybe|probably|well)\b[,. ]|\b(?:let me|let['’]s|(?:I|we) (?:need|should|must|have to|think|guess|could|might|want|will)|I['’](?:ll|d)|I(?:['’]m| am) (?:now |currently )?\w{2,12}ing|should I|do (?:I|they))\b|^\W{0,3}(?:(?:need|have|ought) to|should|must)(?: \w{1,10})? (?:mention|include|cover|write|note|say|list)\b|^(?:keep|write|make) (?:it|concise|short|brief)\b|^(?:include|mention) |\bwants (?:me to|a (?:\w{1,10} )?(?:summary|recap))|\?$|かな|しよう|べきか|让我|我需要/i;
const ABOUT_THE_ANSWER =
  /\bsummar|\b(?:bullets?|paragraphs?|headings?|sections?|concise|word (?:count|limit)|hand-?off|final answer|recap|draft)\b|要約|总结|摘要/i;

export const reasoningOnly: Check = {
  name: "reasoning-only",
  run({ written, answer, length, sentences, lines }) {
    const tagged = written !== answer && length < MIN_PROSE;
    const untagged =
      share(sentences, ({ bare }) => DELIBERATES.test(bare)) >= 0.4 &&
      sentences.length > 2 &&
      (sentences.some(
        ({ bare }) =>
          ABOUT_THE_ANSWER.test(bare) && (DELIBERATES.test(bare) || /\b(?:wants?|asks?|asking)\b/.test(bare)),
      ) ||
        // Reasoning as providers digest it: "**Drafting the summary**".
        lines.some(
          ({ text, isHeading }) => isHeading && /^\*\*\w{2,12}ing /.test(text) && ABOUT_THE_ANSWER.test(text),
        ));
    // Under such a label, a text that is still about the answer at its end never got to the answer.
    const labelled =
      /^\W{0,4}(?:thinking|thoughts?|reasoning)(?: process)?\W{0,4}$/i.test(lines[0]?.text ?? "") &&
      lines.slice(-2).some(({ text }) => ABOUT_THE_ANSWER.test(text));
    return (
      (tagged || untagged || labelled) && {
        message: "This is a model's reasoning about a summary, with no summary after it.",
        advice: "Ask again.",
        certain: tagged || length <= LONGEST_NON_ANSWER,
      }
    );
  },
};

export const fileList: Check = {
  name: "file-list",
  run({ uncoded, sentences, length }) {
    const text = length < MIN_PROSE ? uncoded : textOf(sentences);
    const paths = pathsIn(text);
    if (paths.length < (length < MIN_PROSE ? 1 : 3)) return undefined;
    const gaps = paths.map((path, index) => ({ start: path.end, end: paths[index + 1]?.start ?? text.length }));
    const rest = keepOnly(text, [{ start: 0, end: paths[0]?.start ?? 0 }, ...gaps]);
    const saysLittle =
      new Set(wordsOf(rest)).size < 12 + paths.length && termsIn(rest).filter(isSpecific).length < 2 && !narrates(rest);
    return (
      (length < MIN_PROSE || saysLittle) && {
        message: "This only lists files.",
        advice: "Say what the work was for, what was done and what is left.",
        certain: true,
      }
    );
  },
};

export const empty: Check = {
  name: "empty",
  run: ({ length }) =>
    length < MIN_PROSE && {
      message: `The summary has ${length || "no"} characters of prose once wrappers, headings and lists of files are set aside; it needs at least ${MIN_PROSE}.`,
      advice: "Write a sentence or two of prose, before the record's conversation: what was asked, found and changed.",
      certain: true,
    },
};
