// The summary in the diff, line by line, with its doubts and the selected fact marked. A search shows only its matches.
import { useEffect, useMemo, useRef } from "preact/hooks";
import { plural } from "../core/format.ts";
import type { Span } from "../core/text/spans.ts";
import type { Comparison } from "../protocol/view.ts";
import { send } from "./bridge.ts";
import { type Line, linesOf, type Mark, matchesIn, withMarks } from "./marked-text.tsx";
import { type Select, type Selection, selectionOf } from "./selection.ts";

interface Props {
  comparison: Comparison;
  search: string;
  selection: Selection;
  select: Select;
}

/** The first letter of a search is in nearly every line, and marking them all would hold up the typing. */
const MOST_MATCHES = 100;

const overlaps = (a: Span, b?: Span): boolean => !!b && a.start < b.end && b.start < a.end;

export const linesMatching = (summary: string, search: string): Line[] =>
  linesOf(summary).filter(({ text }) => text.toLowerCase().includes(search.toLowerCase()));

export function Summary({ comparison, search, selection, select }: Props) {
  const { summary, facts, messages, verdict } = comparison;
  const root = useRef<HTMLDivElement>(null);
  // An edit moves a fact, and Restore gives it a place.
  const span = facts.find(({ id }) => id === selection.id)?.span ?? selection.span;
  useEffect(() => root.current?.querySelector(".selected")?.scrollIntoView({ block: "nearest" }), [selection, !span]);

  const selectAt = (line: Line) => {
    if (!getSelection()?.isCollapsed) return;
    const fact = facts.find((each) => overlaps(line, each.span));
    const message = messages.find((each) => overlaps(line, each.span));
    select(fact && !search ? selectionOf(fact) : { entryId: (message ?? fact?.source)?.entryId, span: line });
  };
  // The list is drawn again at every scroll, which thousands of lines must not be.
  const lines = useMemo(() => {
    const marks = marksOf(comparison, span);
    const repeats = new Map<string, number>();
    const matching = linesMatching(summary, search);
    const drawn = (search ? matching.slice(0, MOST_MATCHES) : matching).map((line) => {
      const { text, start } = line;
      // With its text as the key, a line that an edit has only moved is left as it is on the page.
      repeats.set(text, (repeats.get(text) ?? 0) + 1);
      const here = [...matchesIn(text, [search], start), ...marks.filter((mark) => overlaps(line, mark))];
      const classes = ["line", styleOf(text), overlaps(line, span) && "selected"].filter(Boolean).join(" ");
      return (
        // biome-ignore lint/a11y: a shortcut for the pointer; the list of facts does the same by keyboard
        <div key={`${repeats.get(text)} ${text}`} class={classes} onClick={() => selectAt(line)}>
          {withMarks(text, here, start)}
        </div>
      );
    });
    const left = matching.length - drawn.length;
    return left ? [...drawn, <small key="left">Narrow the search to see {plural(left, "more line")}.</small>] : drawn;
  }, [comparison, search, span]);

  if (!summary.trim()) return <i>{verdict === "unreadable" ? "Encrypted" : "The summary is empty."}</i>;
  return (
    <div ref={root} class="verbatim">
      {lines.length ? lines : <small>Nothing in the summary matches.</small>}
    </div>
  );
}

function styleOf(line: string): string {
  if (/^#{1,6} /.test(line)) return "heading";
  if (/^`{3,}$/.test(line)) return "fence";
  if (line.startsWith("- User, ")) return "turn";
  if (line.startsWith("- Tools, ")) return "steps";
  return line.startsWith("- ") ? "bullet" : "";
}

function marksOf({ findings, links }: Comparison, selected: Span | undefined): Mark[] {
  const styled = (span: Span, name: string): Mark => ({
    ...span,
    wrap: (content) => <span class={name}>{content}</span>,
  });
  const open = (event: Event, line: number) => {
    event.stopPropagation();
    send({ type: "open-history", goal: { line } });
  };
  return [
    ...findings.flatMap(({ drop, severity }) => (drop ? styled(drop, `claim ${severity}`) : [])),
    ...(selected ? [styled(selected, "picked")] : []),
    // There can be hundreds, so Tab passes them by. The summary's editor has the same links.
    ...links.map(
      ({ start, end, line }): Mark => ({
        start,
        end,
        wrap: (content) => (
          // biome-ignore lint/a11y: as above
          <span class="link reference" title="Open in the history" onClick={(event) => open(event, line)}>
            {content}
          </span>
        ),
      }),
    ),
  ];
}
