// One side of the diff.
import { useEffect, useState } from "preact/hooks";
import { type Comparison, CUT, type FactView, type Row, type RowQuery, type Side } from "../protocol/view.ts";
import { locate } from "./bridge.ts";
import { GroupRow, MessageRow } from "./rows.tsx";
import type { Select, Selection } from "./selection.ts";
import { Summary } from "./summary.tsx";
import { useVirtualRows } from "./virtual.ts";

interface Props {
  side: Side;
  title: string;
  comparison: Comparison;
  filter: Pick<RowQuery, "search" | "hidden">;
  factsByEntry: Map<string, FactView[]>;
  selection: Selection;
  select: Select;
}

export function Pane({ side, title, comparison, filter, factsByEntry, selection, select }: Props) {
  const [expanded, setExpanded] = useState<string[]>([]);
  const [goal, setGoal] = useState<number>();
  const query = { side, ...filter, expanded };
  const { scroller, onKeyDown, list, visible, total, isCurrent } = useVirtualRows(query, comparison.layout);
  const search = filter.search.trim();

  const reveal = async (entryId: string, within: RowQuery) => {
    const place = await locate(within, entryId);
    if (!place) return;
    setExpanded((keys) => [...new Set([...keys, ...place.expand])]);
    setGoal(place.index);
  };
  // The summary is always the first row of its side.
  const showStart = side === "after" || !!search;
  useEffect(() => {
    if (showStart) setGoal(0);
    else if (!selection.entryId) void reveal(CUT, query);
  }, [comparison.cut, search]);
  useEffect(() => {
    if (side === "before" && selection.entryId) void reveal(selection.entryId, { ...query, search: "", hidden: [] });
    if (side === "after" && selection.span && visible[0]?.index) setGoal(0);
  }, [selection]);
  useEffect(() => {
    if (goal === undefined || !isCurrent) return;
    list.scrollToIndex(goal, { align: goal ? "center" : "start" });
    setGoal(undefined);
  }, [goal, isCurrent]);

  const toggle = (key: string) =>
    setExpanded(expanded.includes(key) ? expanded.filter((each) => each !== key) : [...expanded, key]);
  const draw = (row: Row) => {
    if (row.kind === "group") return <GroupRow row={row} toggle={toggle} />;
    if (row.kind === "message") {
      const facts = factsByEntry.get(row.entryId) ?? [];
      const canCut = side === "before" && row.cut !== comparison.cut;
      return <MessageRow {...{ row, facts, search, canCut, toggle, select }} />;
    }
    if (row.kind === "cut") return <p>Cut: what follows is kept word for word</p>;
    return <Summary comparison={comparison} selection={selection} select={select} />;
  };
  const isSelected = (row: Row) => side === "before" && row.kind === "message" && row.entryId === selection.entryId;

  return (
    <div class="pane">
      <h2 id={side}>
        {title} <small aria-live="polite">{search && isCurrent ? `${total - 1} found` : ""}</small>
      </h2>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to be able to scroll it */}
      <section class="scroller" aria-labelledby={side} tabIndex={0} ref={scroller} onKeyDown={onKeyDown}>
        <ol style={{ height: `${list.getTotalSize()}px` }}>
          {visible.map(
            ({ index, start, row }) =>
              row && (
                <li
                  key={index}
                  class={`row ${row.kind} ${row.change}${isSelected(row) ? " selected" : ""}`}
                  style={{ top: `${start}px` }}
                  aria-posinset={index + 1}
                  aria-setsize={total}
                  data-index={index}
                  ref={list.measureElement}
                >
                  {row.kind !== "cut" && (
                    <span class="unseen">{row.change === "folded" ? "compacted" : row.change}: </span>
                  )}
                  {draw(row)}
                </li>
              ),
          )}
        </ol>
      </section>
    </div>
  );
}
