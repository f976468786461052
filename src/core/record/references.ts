// The parts of a summary that a viewer treats specially: quoted text, and references to lines of the session.
import type { Span } from "../text/spans.ts";
import { layoutOf, type SummaryLayout } from "./layout.ts";

export interface LineReference extends Span {
  line: number;
}

/** The text of each bullet of the record. It is session text, to be shown as it is and never as Markdown. */
export const quotedSpans = (summary: string, { sections }: SummaryLayout = layoutOf(summary)): Span[] =>
  sections.flatMap(({ items }) => items.map(({ body }) => body));

const IN_LABEL = /(?<=, |from )line (\d{1,9})(?=[:,]|$)/g;
/** Commands and their output stand in backticks or curly quotes, and their own "line 7" is not ours. */
const IN_STEPS = /`[^`]*`|“[^”]*”|(?<=, |\(|from )line (\d{1,9})(?=[:,)]|$)/g;

/** Each `line N` that the record itself wrote. */
export function lineReferences(summary: string, { sections }: SummaryLayout = layoutOf(summary)): LineReference[] {
  return sections.flatMap(({ name, items }) =>
    items.flatMap(({ start, end, body, speaker, isFenced }) => {
      const isOurs = speaker ? speaker === "tools" : /^(?:conversation|state|activity|report|source)$/.test(name);
      if (!isOurs && !speaker) return [];
      const text = summary.slice(start, isOurs && !isFenced ? end : body.start);
      return [...text.matchAll(isOurs ? IN_STEPS : IN_LABEL)].flatMap(({ 0: words, 1: line, index }) =>
        line ? { start: start + index, end: start + index + words.length, line: Number(line) } : [],
      );
    }),
  );
}
