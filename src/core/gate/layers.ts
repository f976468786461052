// Peels wrappers, tags and quotations off a summary. What is removed becomes spaces, so offsets hold throughout.

import { linesOf } from "../text/sentences.ts";
import type { Span } from "../text/spans.ts";
import { blank, keepOnly, type Piece } from "../text/spans.ts";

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

const MARKUP =
  /<!--[\s\S]*?(?:-->|$)|<\/?[a-z][\w:-]{0,40}(?: [\w-]{1,30}="[^"<>\n]{0,200}"){0,6} ?\/?>|<[|｜][^<>\n]{1,60}>/gi;

export const withoutTags = (text: string): string => text.replace(MARKUP, blank);

export const QUOTATION =
  /"[^"\n]{1,2000}"|“[^“”\n]{1,2000}”|„[^„“\n]{1,2000}“|«[^«»\n]{1,2000}»|「[^「」\n]{1,2000}」|(?<=^|[\s:(])['‘](?:[^'‘’\n]|(?<=\w)['’](?=\w)){1,400}['’](?!\w)/g;

/** Blanks quotations and inline code, which are not in the author's voice. */
export const withoutQuotations = (text: string): string =>
  text.replace(/`[^`\n]{1,400}`/g, blank).replace(QUOTATION, blank);
