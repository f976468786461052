// What to delete to be rid of a claim and leave tidy text.
import type { Span } from "../../text/spans.ts";
import type { ParsedSummary, Sentence } from "../prose.ts";

/** Whole lines go with the space after them; at the end of a list, a paragraph or the text, with the space before. */
export function linesDrop({ start, end }: Span, summary: string): Span {
  const before = summary.slice(0, start).trimEnd().length;
  const after = summary.length - summary.slice(end).trimStart().length;
  const [above, below] = [summary.slice(before, start), summary.slice(end, after)];
  const breaks = (gap: string) => gap.split("\n").length;
  if (after === summary.length || (before > 0 && breaks(above) <= breaks(below))) return { start: before, end };
  return { start: before + above.lastIndexOf("\n") + 1, end: end + below.lastIndexOf("\n") + 1 };
}

export function dropOf({ start, end, line }: Sentence, { summary, lines }: ParsedSummary): Span {
  if (end < line.end) return { start, end: line.end - summary.slice(end, line.end).trimStart().length };
  const lead = summary.slice(line.start, start);
  if (/\p{L}{2}/u.test(lead)) return { start: line.start + lead.trimEnd().length, end };
  // A heading or a lead-in goes with the only thing under it.
  let first = lines.indexOf(line);
  const next = lines[first + 1];
  while (lines[first - 1]?.isHeading && (!next || (next.isHeading && lines[first] === line))) first--;
  const from = lines[first]?.start ?? line.start;
  return linesDrop({ start: summary.slice(from, line.start).includes("<") ? line.start : from, end }, summary);
}
