// A summary's references to lines of the session, which a viewer makes into links.
import type { Span } from "../text/spans.ts";
import { PLACE_PATTERN, type Place } from "./labels.ts";
import { layoutOf } from "./layout.ts";

export interface LineReference extends Span, Place {}

/** Commands and their output stand in backticks or curly quotes, and their own "line 7" is not ours. */
const REFERENCE = new RegExp(`\`[^\`]*\`|“[^”]*”|(?<=, |\\(|from )${PLACE_PATTERN}(?=[:,;)]|$)`, "g");
/** In these, a bullet of one line is all our own wording. */
const COMPUTED = /^(?:now|conversation|state|activity|report|source)$/;

/** Each `line N` that the record itself wrote. */
export function lineReferences(summary: string): LineReference[] {
  return layoutOf(summary).sections.flatMap(({ name, items }) =>
    items.flatMap(({ start, end, body, speaker, isFenced }) => {
      const isOurs = !isFenced && (speaker ? speaker === "tools" : COMPUTED.test(name));
      const text = summary.slice(start, isOurs ? end : body.start);
      // The State names another session at the end of a run's label.
      const named = name === "state" ? /; in session ([\w-]+)/.exec(text)?.[1] : undefined;
      return [...text.matchAll(REFERENCE)].flatMap(({ 0: words, 1: line, 2: session = named, index }) => {
        const span = { start: start + index, end: start + index + words.length };
        return line ? { ...span, line: Number(line), ...(session && { session }) } : [];
      });
    }),
  );
}
