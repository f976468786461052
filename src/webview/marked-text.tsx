// Session text, character for character, with parts of it marked.
import type { ComponentChildren } from "preact";
import { overlaps, type Span } from "../core/text/spans.ts";
import type { Goal } from "../protocol/rows.ts";
import { send } from "./bridge.ts";

export interface Highlight extends Span {
  kind: "match" | "lost" | "picked" | "warning" | "error" | "reference";
  /** Where a reference leads. */
  goal?: Goal;
}

/** The marks that touch a span, counted from its start. */
export const marksWithin = (marks: Highlight[], span: Span): Highlight[] =>
  marks
    .filter((mark) => overlaps(mark, span))
    .map((mark) => ({ ...mark, start: mark.start - span.start, end: mark.end - span.start }));

function wrap(content: ComponentChildren, { kind, goal }: Highlight): ComponentChildren {
  if (kind === "match") return <mark>{content}</mark>;
  if (kind === "lost") return <del>{content}</del>;
  if (kind !== "reference") return <span class={kind === "picked" ? kind : `claim ${kind}`}>{content}</span>;
  const open = (event: Event) => {
    event.stopPropagation();
    send({ type: "open-history", goal });
  };
  return (
    // biome-ignore lint/a11y: there can be hundreds, so Tab passes them by; the list of messages has the same rows
    <span class="link reference" title="Open in the history" onClick={open}>
      {content}
    </span>
  );
}

/** Marks may overlap, and may reach beyond the text, which starts at `offset`. */
export function withMarks(text: string, marks: Highlight[], offset = 0): ComponentChildren {
  if (!marks.length) return text;
  const edges = marks.flatMap(({ start, end }) => [start - offset, end - offset]);
  const starts = [...new Set([0, ...edges.filter((edge) => edge > 0 && edge < text.length)])].sort((a, b) => a - b);
  return starts.map((from, index) =>
    marks
      .filter(({ start, end }) => start <= offset + from && offset + from < end)
      .reduce<ComponentChildren>(wrap, text.slice(from, starts[index + 1])),
  );
}

const MOST_MATCHES = 300;

/** Marks each place where one of the phrases stands, in any case. */
export function findMatches(text: string, phrases: string[]): Highlight[] {
  const escaped = phrases.filter(Boolean).map((phrase) => phrase.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  if (!escaped.length) return [];
  return [...text.matchAll(new RegExp(escaped.join("|"), "gi"))]
    .slice(0, MOST_MATCHES)
    .map(({ 0: found, index }) => ({ kind: "match", start: index, end: index + found.length }));
}
