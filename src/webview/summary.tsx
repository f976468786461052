// The summary in the diff, with the selected fact or finding marked in it.
import { useEffect, useRef } from "preact/hooks";
import type { Span } from "../core/gate/judgement.ts";
import type { Comparison } from "../protocol/view.ts";
import { Markdown } from "./markdown.tsx";
import { type Select, type Selection, selectionOf } from "./selection.ts";

const BLOCKS = "[data-lines]:not(:has([data-lines]))";

/** Gives the test for whether a rendered block holds any part of the span. */
function holding(summary: string, span: Span | undefined): (block: HTMLElement) => boolean {
  if (!span) return () => false;
  const lineAt = (offset: number) => summary.slice(0, offset).split("\n").length - 1;
  const [first, last] = [lineAt(span.start), lineAt(Math.max(span.start, span.end - 1))];
  return ({ dataset }) => {
    const [from = 0, to = 0] = (dataset.lines ?? "").split("-").map(Number);
    return from <= last && to > first;
  };
}

export function Summary({
  comparison,
  selection,
  select,
}: {
  comparison: Comparison;
  selection: Selection;
  select: Select;
}) {
  const { summary, facts, findings, verdict } = comparison;
  const root = useRef<HTMLDivElement>(null);
  // An edit moves a fact, and Restore gives it a place.
  const span = facts.find(({ id }) => id === selection.id)?.span ?? selection.span;

  useEffect(() => {
    const blocks = [...(root.current?.querySelectorAll<HTMLElement>(BLOCKS) ?? [])];
    const claims = findings.flatMap(({ drop }) => (drop ? holding(summary, drop) : []));
    const isSelected = holding(summary, span);
    for (const block of blocks) {
      block.classList.toggle("selected", isSelected(block));
      block.classList.toggle(
        "invented",
        claims.some((holds) => holds(block)),
      );
    }
  }, [summary, span, findings]);
  useEffect(() => root.current?.querySelector(".selected")?.scrollIntoView({ block: "nearest" }), [selection, !span]);

  const selectFactAt = ({ target }: MouseEvent) => {
    const block = (target as HTMLElement).closest<HTMLElement>(BLOCKS);
    const fact = block && getSelection()?.isCollapsed && facts.find((each) => holding(summary, each.span)(block));
    if (fact) select(selectionOf(fact));
  };
  return (
    // biome-ignore lint/a11y: a shortcut for the pointer; the list of facts does the same by keyboard
    <div ref={root} onClick={selectFactAt}>
      {summary.trim() ? (
        <Markdown text={summary} />
      ) : (
        <i>{verdict === "unreadable" ? "Encrypted" : "The summary is empty."}</i>
      )}
    </div>
  );
}
