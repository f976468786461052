// A summary's references to lines of the session, which a viewer makes into links.
import type { Span } from "../text/spans.ts";
import { layoutOf } from "./layout.ts";

export interface LineReference extends Span {
  line: number;
}

const IN_LABEL = /(?<=, |from )line (\d{1,9})(?=[:,]|$)/g;
/** Commands and their output stand in backticks or curly quotes, and their own "line 7" is not ours. */
const IN_STEPS = /`[^`]*`|“[^”]*”|(?<=, |\(|from )line (\d{1,9})(?=[:,)]|$)/g;

/** Each `line N` that the record itself wrote. */
export function lineReferences(summary: string): LineReference[] {
  return layoutOf(summary).sections.flatMap(({ name, items }) =>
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
