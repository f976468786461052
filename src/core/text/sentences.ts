// Lines and sentences with their offsets, in any script.
import type { Piece } from "./spans.ts";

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
  for (const { 0: mark, 1: skipped, index } of text.matchAll(boundary)) if (!skipped) add(index + mark.length);
  add(text.length);
  return pieces;
}

/** The lines that are not blank, trimmed. */
export const linesOf = (text: string): Piece[] => piecesOf(text, /\n/g);

/** Inline code, in which nothing ends; or the end of a sentence. */
const SENTENCE_END =
  /(`[^`\n]{1,400}`)|\n|[。！？][」』”）]?|(?<!\b(?:e\.g|i\.e|vs|etc|cf|Mrs?|Dr)|^ {0,8}\d{1,3})[.!?।؟]["'”’)*]{0,3}(?=\s)(?!(?<=\.\.) [a-z])/gm;

/**
 * The sentences, trimmed. `Intl.Segmenter` does not serve: it breaks after "e.g." and inside code, and never before a
 * name in lower case.
 */
export const sentencesOf = (text: string): Piece[] => piecesOf(text, SENTENCE_END);
