// Separates what an author wrote from the wrappers, record and markup around it. Offsets are kept throughout.
import type { Span } from "./judgement.ts";
import { blank, keepOnly, linesOf, type Piece } from "./text.ts";

const MAX_CHANGED_LINES = 20;

/** Blanks what `unwrap` removes. It returns text and not places, so its lines are found again. */
export function withoutWrappers(text: string, unwrap: (text: string) => string): string {
  const unwrapped = unwrap(text);
  if (unwrapped === text) return text;
  const lines = linesOf(text);
  const original = new Set(lines.map((line) => line.text));
  const kept = new Set(linesOf(unwrapped).map((line) => line.text));
  const changed = [...kept].filter((line) => !original.has(line)).slice(0, MAX_CHANGED_LINES);
  const spans = lines.flatMap((line) => (kept.has(line.text) ? [line] : changed.flatMap((part) => within(line, part))));
  return keepOnly(text, spans);
}

function within(line: Piece, part: string): Span[] {
  const at = line.text.indexOf(part);
  return at < 0 ? [] : [{ start: line.start + at, end: line.start + at + part.length }];
}

export const withoutTags = (text: string): string => text.replace(/<\/?[a-z][\w:-]{0,40}>/gi, blank);

export const proseLength = (prose: string): number =>
  linesOf(withoutTags(prose))
    .filter((line) => !line.text.startsWith("#"))
    .reduce((sum, line) => sum + line.text.length, 0);
