import { franc } from "franc-min";
import type { Evidence } from "../evidence.ts";
import { withoutCode } from "../layers.ts";
import { voiceOf } from "../prose.ts";
import { isUnspaced, share, wordsOf } from "../text.ts";
import type { Check } from "./check.ts";

const READ = 6000;
/** Placeholder text has fewer distinct words than a real conversation, and no language. */
const MIN_VOCABULARY = 75;

const withoutNames = (text: string): string =>
  text
    .replace(/`[^`\n]{1,200}`/g, " ")
    .replace(/[!-~]+/g, (token) => (/\w[./_\\=(]\w|\d|[a-z][A-Z]/.test(token) ? " " : token));

/** Names in Latin letters can outnumber the words around them, so a good share of another script decides. */
export function languageOf(text: string): string {
  const plain = withoutNames(text.slice(0, READ));
  const other = plain.replace(/[\p{sc=Latin}\P{L}]+/gu, " ");
  const letters = (part: string) => part.replace(/\P{L}+/gu, "").length;
  if (letters(other) < 0.2 * letters(plain)) return franc(plain, { minLength: 30 });
  return /[ぁ-ヿ]/.test(other) ? "jpn" : franc(other, { minLength: 4 });
}

const nameOf = (code: string): string =>
  new Intl.DisplayNames("en", { type: "language" }).of(code === "cmn" ? "zh" : code) ?? code;

function spokenIn(evidence: Evidence): string[] {
  const newest = evidence.history.findLast((entry) => (entry.typed?.length ?? 0) > 10)?.typed ?? "";
  const sides = [evidence.replies(), evidence.typed()].map((text) =>
    withoutCode(text.slice(0, 5 * READ)).text.replace(/\s+/g, " "),
  );
  // The person may have changed language, but one short message in Latin letters is too easily misread.
  const isClear = newest.length > 200 || /[^\p{sc=Latin}\P{L}]/u.test(newest);
  return [...sides, isClear ? newest : ""].map(languageOf).filter((code) => code !== "und");
}

export const language: Check = {
  name: "wrong-language",
  run({ own, isExtract }, evidence) {
    if (isExtract || evidence.words().size < MIN_VOCABULARY) return undefined;
    const voice = voiceOf(own);
    // Too little to tell, as when the rest is quoted.
    if (wordsOf(voice).length < 20) return undefined;
    const written = languageOf(voice);
    const spoken = spokenIn(evidence);
    const [main] = spoken;
    if (written === "und" || !main || spoken.includes(written)) return undefined;
    // The detector misreads terse notes, so the conversation must also lack the summary's words.
    const words = wordsOf(withoutNames(voice.slice(0, READ)));
    const isSpaced = share(words, isUnspaced) < 0.3;
    if (isSpaced && share(words, (word) => evidence.words().has(word)) >= 0.5) return undefined;
    if (new RegExp(`\\b(?:in|into|to) ${nameOf(written).replace(/\W.*/, "")}\\b`, "i").test(evidence.typed()))
      return undefined;
    return { message: `The summary reads as ${nameOf(written)}, but the conversation is in ${nameOf(main)}.` };
  },
};
