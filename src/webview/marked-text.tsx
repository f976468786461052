// Session text, character for character, with parts of it marked. It is never read as Markdown or HTML.
import type { ComponentChildren } from "preact";
import type { Span } from "../core/text/spans.ts";

export interface Mark extends Span {
  wrap(content: ComponentChildren): ComponentChildren;
}

/** Marks may overlap, and may reach beyond the text, which starts at `offset`. */
export function withMarks(text: string, marks: Mark[], offset = 0): ComponentChildren {
  if (!marks.length) return text;
  const edges = marks.flatMap(({ start, end }) => [start - offset, end - offset]);
  const starts = [...new Set([0, ...edges.filter((edge) => edge > 0 && edge < text.length)])].sort((a, b) => a - b);
  return starts.map((from, index) =>
    marks
      .filter(({ start, end }) => start <= offset + from && offset + from < end)
      .reduce<ComponentChildren>((content, { wrap }) => wrap(content), text.slice(from, starts[index + 1])),
  );
}

const MOST_MATCHES = 300;

/** Marks each place where one of the phrases stands, in any case. */
export function matchesIn(text: string, phrases: string[], offset = 0): Mark[] {
  const escaped = phrases.filter(Boolean).map((phrase) => phrase.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  if (!escaped.length) return [];
  return [...text.matchAll(new RegExp(escaped.join("|"), "gi"))].slice(0, MOST_MATCHES).map(({ 0: found, index }) => ({
    start: offset + index,
    end: offset + index + found.length,
    wrap: (content) => <mark>{content}</mark>,
  }));
}

export interface Line extends Span {
  text: string;
}

export function linesOf(whole: string): Line[] {
  let start = 0;
  return whole.split("\n").map((text) => {
    const line = { text, start, end: start + text.length };
    start = line.end + 1;
    return line;
  });
}
