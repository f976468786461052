// The summary in the diff, with the selected fact or finding marked in it.
import { useEffect, useRef } from "preact/hooks";
import type { Comparison } from "../protocol/view.ts";
import { Markdown } from "./markdown.tsx";
import { type Select, type Selection, selectionOf } from "./selection.ts";
import { BLOCKS, holding, rangeOf } from "./spans.ts";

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
    const { current } = root;
    if (!current) return;
    const isSelected = holding(summary, span);
    for (const block of current.querySelectorAll<HTMLElement>(BLOCKS))
      block.classList.toggle("selected", isSelected(block));
    const marks = { selected: span ? [span] : [], invented: findings.flatMap(({ drop }) => drop ?? []) };
    for (const [name, spans] of Object.entries(marks)) {
      CSS.highlights.set(name, new Highlight(...spans.map((each) => rangeOf(current, summary, each))));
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
