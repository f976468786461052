// Words and sentences with their offsets, in any script. Every pattern here is linear in its input.
import type { Span } from "./judgement.ts";

export interface Piece extends Span {
  text: string;
}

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

export const share = <T>(items: readonly T[], test: (item: T) => boolean): number =>
  items.length ? items.filter(test).length / items.length : 0;

/** At most `count` items, evenly spaced. */
export const spread = <T>(items: readonly T[], count: number): T[] =>
  items.filter((_, index) => index % Math.ceil(items.length / count) === 0);

function piecesOf(text: string, boundary: RegExp): Piece[] {
  const pieces: Piece[] = [];
  let from = 0;
  const add = (end: number) => {
    const raw = text.slice(from, end);
    const start = end - raw.trimStart().length;
    const trimmed = raw.trim();
    if (trimmed) pieces.push({ text: trimmed, start, end: start + trimmed.length });
    from = end;
  };
  for (const { 0: mark, index } of text.matchAll(boundary)) add(index + mark.length);
  add(text.length);
  return pieces;
}

/** The lines that are not blank, trimmed. */
export const linesOf = (text: string): Piece[] => piecesOf(text, /\n/g);

export const sentencesOf = (text: string): Piece[] =>
  piecesOf(
    text,
    /\n|[。！？][」』”）]?|(?<!\b(?:e\.g|i\.e|vs|etc)|^ {0,8}\d{1,3})[.!?।؟]["'”’)*]{0,3}(?=\s)(?!(?<=\.\.) [a-z])/gm,
  );

/** The text with only these spans left and spaces for the rest, so that offsets still hold. */
export function keepOnly(text: string, spans: readonly Span[]): string {
  let kept = "";
  for (const { start, end } of [...spans].sort((a, b) => a.start - b.start)) {
    if (end > kept.length)
      kept += blank(text.slice(kept.length, start)) + text.slice(Math.max(start, kept.length), end);
  }
  return kept + blank(text.slice(kept.length));
}

export const blank = (text: string): string => text.replace(/[^\n]+/g, (run) => " ".repeat(run.length));

/** For each key, the indexes of the groups that hold it. */
export function positionsOf(groups: readonly Iterable<string>[]): Map<string, number[]> {
  const positions = new Map<string, number[]>();
  groups.forEach((group, index) => {
    for (const key of group) {
      const found = positions.get(key);
      if (found) found.push(index);
      else positions.set(key, [index]);
    }
  });
  return positions;
}
