import { franc } from "franc-min";
import { share } from "../../lists.ts";
import { oncePer } from "../../memo.ts";
import { withoutCode } from "../../text/markdown.ts";
import { wordsOf } from "../../text/words.ts";
import type { HistoryIndex } from "../evidence.ts";
import { voiceOf } from "../prose.ts";
import { lacksEnglishGrammar, soundsEnglish } from "../vocabulary.ts";
import { type Check, LONGEST_NON_ANSWER } from "./check.ts";

const READ = 6000;
/** Fewer words than this tell no language. */
const TOO_SHORT = 10;
/** A text that has this share of its words from the conversation is in its language. */
const SHARED_WORDS = 0.25;

const withoutNames = (text: string): string =>
  text
    .replace(/`[^`\n]{1,200}`/g, " ")
    .replace(/[!-~]+/g, (token) => (/\w[./_\\=(]\w|\d|[a-z][A-Z]/.test(token) ? " " : token));

/** Names in Latin letters can outnumber the words around them, so a good share of another script decides. */
function languageOf(text: string): string {
  const plain = withoutNames(text.slice(0, READ));
  const other = plain.replace(/[\p{sc=Latin}\P{L}]+/gu, " ");
  const letters = (part: string) => part.replace(/\P{L}+/gu, "").length;
  if (letters(other) < 0.2 * letters(plain))
    return soundsEnglish(wordsOf(plain)) ? "eng" : franc(plain, { minLength: 30 });
  return /[ぁ-ヿ]/.test(other) ? "jpn" : franc(other, { minLength: 4 });
}

const nameOf = (code: string): string =>
  new Intl.DisplayNames("en", { type: "language" }).of(code === "cmn" ? "zh" : code) ?? code;

const isInLatinLetters = (code: string): boolean => new Intl.Locale(code).maximize().script === "Latn";

const spokenIn = oncePer((evidence: HistoryIndex): string[] => {
  const newest = evidence.history.findLast((entry) => (entry.typed?.length ?? 0) > 10)?.typed ?? "";
  const sides = [evidence.replies(), evidence.typed()].map((text) =>
    withoutCode(text.slice(0, 5 * READ)).text.replace(/\s+/g, " "),
  );
  // The person may have changed language, but one short message in Latin letters is too easily misread.
  const isClear = newest.length > 200 || /[^\p{sc=Latin}\P{L}]/u.test(newest);
  return [...sides, isClear ? newest : ""].map(languageOf).filter((code) => code !== "und");
});

/** Terms can be compared only within one language. */
export const speaksEnglish = oncePer(
  (evidence: HistoryIndex): boolean =>
    ["eng", "und"].includes(languageOf(evidence.typed())) || /\b(?:the|you|and|can|please)\b/i.test(evidence.typed()),
);

export const language: Check = {
  name: "wrong-language",
  run({ sentences, answer }, evidence) {
    const voice = voiceOf(sentences);
    const words = wordsOf(withoutNames(voice.slice(0, READ)));
    if (Math.min(words.length, evidence.words().size) < TOO_SHORT) return undefined;
    const [written, spoken] = [languageOf(voice), spokenIn(evidence)];
    const [main] = spoken;
    if (written === "und" || !main || spoken.includes(written)) return undefined;
    // The detector misreads terse notes, but neither a script nor the small words of a grammar can be mistaken.
    const isPlain =
      !isInLatinLetters(written) ||
      !spoken.some(isInLatinLetters) ||
      (spoken.every((code) => code === "eng") && lacksEnglishGrammar(words));
    if (!isPlain && share(words, (word) => evidence.words().has(word)) >= SHARED_WORDS) return undefined;
    const name = nameOf(written);
    const wasAskedFor = new RegExp(`\\b(?:in|into|to) ${name.replace(/\W.*/, "")}\\b`, "i");
    if (wasAskedFor.test(evidence.typed())) return undefined;
    // Agents summarise in English whatever was spoken. That loses nothing where the person is quoted.
    const quotesThePerson = () =>
      evidence.history.some(({ typed = "" }) => typed.length > 8 && answer.includes(typed.slice(0, 16).trim()));
    if (written === "eng" && (answer.length > LONGEST_NON_ANSWER || quotesThePerson())) return undefined;
    return {
      message: `The summary reads as ${name}, but the conversation is in ${nameOf(main)}.`,
      advice: "Ask again, or translate it.",
    };
  },
};
