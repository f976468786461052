// Words and their stems, in any script. Every pattern here is linear in its input.
import type { Piece, Span } from "./spans.ts";

const UNSPACED = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}ー";
/** In a script without spaces, each character is a word. */
const WORD = new RegExp(`[${UNSPACED}]|(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}]){1,64}(?:['’]t\\b)?`, "gu");
const ASCII_WORD = /[a-z0-9]{1,64}(?:['’]t\b)?/gi;
const NEEDS_UNICODE = /[\u00aa-\u1fff\u2c00-\uffff]/;
const UNSPACED_WORD = new RegExp(`^[${UNSPACED}]`, "u");

export const isUnspaced = (word: string): boolean => word.charCodeAt(0) > 0xdff && UNSPACED_WORD.test(word);

const wordPattern = (text: string): RegExp => (NEEDS_UNICODE.test(text) ? WORD : ASCII_WORD);
const plain = (word: string): string => (word.includes("’") ? word.replace("’", "'") : word).toLowerCase();

/** The words in lower case. */
export const wordsOf = (text: string): string[] => (text.match(wordPattern(text)) ?? []).map(plain);

export const placedWords = (text: string): Piece[] =>
  Array.from(text.matchAll(wordPattern(text)), ({ 0: word, index }) => ({
    text: plain(word),
    start: index,
    end: index + word.length,
  }));

/** A crude stem, which makes most inflections of a word equal in most alphabetic languages. */
export const stem = (word: string): string =>
  /\d/.test(word)
    ? word
    : word
        .replace(/(?<=.{3})(?:ing|i?ed|i?es|e|y|(?<!s)s)$/, "")
        .replace(/(?<=..)([bdgmnprt])\1$/, "$1")
        .slice(0, 6);

/** The words alone, each between spaces, for finding one text in another whatever its punctuation. */
export const flatten = (text: string): string => ` ${wordsOf(text).join(" ")} `;

/** What holds the parts of a name or a path together. */
const JOINER = /^(?:_{1,4}|_{0,4}[./]_{0,4})$/;
/** Korean has spaces, but joins its particles to the word. */
const HANGUL = /\p{sc=Hangul}/u;

/** The words as they are written, with names and paths whole. Scripts without spaces give overlapping pairs. */
export function wholeWordsOf(text: string): string[] {
  const runs: Span[] = [];
  let wasUnspaced = false;
  for (const { 0: word, index } of text.matchAll(wordPattern(text))) {
    const last = runs.at(-1);
    const gap = last && text.slice(last.end, index);
    const unspaced = isUnspaced(word);
    const end = index + word.replace(/['’]t$/, "").length;
    if (last && unspaced === wasUnspaced && (!gap || (!unspaced && JOINER.test(gap)))) last.end = end;
    else runs.push({ start: index, end });
    wasUnspaced = unspaced;
  }
  return runs.flatMap(({ start, end }) => {
    const run = text.slice(start, end);
    return isUnspaced(run) || HANGUL.test(run) ? pairsOf(run) : run;
  });
}

function pairsOf(run: string): string[] {
  const characters = [...run];
  return characters.length < 2 ? characters : characters.slice(1).map((second, index) => characters[index] + second);
}
