// Before and after, side by side. Only what the summary drops or shortens is red.
import { useMemo } from "preact/hooks";
import { formatTokens, plural } from "../core/format.ts";
import { CUT, type Row, type Side, SUMMARY } from "../protocol/rows.ts";
import type { Comparison } from "../protocol/view.ts";
import { Button } from "./button.tsx";
import { fatesIn } from "./fates.ts";
import { type Filter, Filters, NO_FILTER } from "./filters.tsx";
import { MessageList, type Toggle } from "./list.tsx";
import { linesOf, type Mark, matchesIn } from "./marked-text.tsx";
import { MessageRow, type RowOf } from "./rows.tsx";
import type { Select, Selection } from "./selection.ts";
import { linesMatching, Summary } from "./summary.tsx";

interface Props {
  comparison: Comparison;
  filter: Filter;
  setFilter(filter: Filter): void;
  selection: Selection;
  select: Select;
}

export function Diff({ comparison, filter, setFilter, selection, select }: Props) {
  const { folded, kept, summary, layout, cut } = comparison;
  const search = filter.search.trim();
  const fateOf = useMemo(() => fatesIn(comparison), [comparison]);
  const homes = useMemo(() => ({ before: { key: CUT }, after: { key: SUMMARY } }), [cut]);
  const { entryId, span } = selection;
  const visits = useMemo(
    () => ({ before: entryId ? { entryId } : undefined, after: span && { key: SUMMARY } }),
    [selection],
  );
  const inSummary = useMemo(() => (search ? linesMatching(summary, search).length : 0), [summary, search]);

  function drawMessage(side: Side, row: RowOf<"message">, toggle: Toggle) {
    const { label, change, span } = fateOf(row);
    const lost = change === "shortened" && span ? linesNotIn(summary.slice(span.start, span.end), row.text) : [];
    const remark = span ? (
      <button type="button" class="link" title="Show it in the summary" onClick={() => select({ span })}>
        {label}
      </button>
    ) : (
      label && <small>{label}</small>
    );
    const end = (
      <>
        {side === "before" && row.cut !== undefined && row.cut !== cut && (
          <Button does={{ type: "move-cut", cut: row.cut }} kind="link">
            Keep from here
          </Button>
        )}
        <small>{formatTokens(row.tokens)}</small>
      </>
    );
    const marks = [...matchesIn(row.text, [search]), ...lost];
    const showInPlace = search ? () => setFilter(NO_FILTER) : undefined;
    return <MessageRow {...{ row, toggle, marks, remark, end, showInPlace }} />;
  }

  const list = (side: "before" | "after") => ({
    side,
    layout,
    filter,
    home: homes[side],
    visit: visits[side],
    classOf: (row: Row) => (row.kind === "summary" ? "added" : fateOf(row).change),
    draw(row: Row, toggle: Toggle) {
      if (row.kind === "message") return drawMessage(side, row, toggle);
      if (row.kind === "cut")
        return <p>Cut: {kept ? "what follows is kept word for word" : "the summary covers everything"}</p>;
      return <Summary {...{ comparison, search, selection, select }} />;
    },
  });
  return (
    <section class="diff" aria-label="Before and after">
      <Filters filter={filter} setFilter={setFilter} />
      <div class="panes">
        <MessageList {...list("before")} title={`Before: ${plural(folded + kept, "message")}`} />
        <MessageList {...list("after")} title={`After: summary + ${plural(kept, "message")}`} alsoFound={inSummary} />
      </div>
    </section>
  );
}

/** The lines of a shortened message that its part of the summary lacks. An ellipsis shows where the row clips it. */
function linesNotIn(kept: string, text: string): Mark[] {
  return linesOf(text)
    .filter((line) => !kept.includes(line.text.replace(/^…|…$/g, "").trim()))
    .map(({ start, end }) => ({ start, end, wrap: (content) => <del>{content}</del> }));
}
