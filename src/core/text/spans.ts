// Parts of a text by their offsets, and ways to hide parts that leave the other offsets as they are.

export interface Span {
  start: number;
  end: number;
}

export interface Piece extends Span {
  text: string;
}

export const overlaps = (a: Span, b?: Span): boolean => !!b && a.start < b.end && b.start < a.end;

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
