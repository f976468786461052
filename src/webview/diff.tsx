// Before and after, side by side. Only what the summary drops or shortens is red.
import type { ComponentChildren } from "preact";
import { useMemo, useState } from "preact/hooks";
import { formatTokens, plural } from "../core/format.ts";
import { linesOf } from "../core/text/sentences.ts";
import { CUT, type Row, type Side, SUMMARY } from "../protocol/rows.ts";
import type { Comparison } from "../protocol/view.ts";
import { send } from "./bridge.ts";
import { Button } from "./button.tsx";
import { KeepDrop, mapChoices } from "./choice.tsx";
import { mapFates, type RowFate } from "./fates.ts";
import { type Filter, NO_FILTER } from "./filters.tsx";
import { MessageList, type Toggle } from "./list.tsx";
import { findMatches, type Highlight } from "./marked-text.tsx";
import { useSelectedPassages } from "./passage.tsx";
import { GroupRow, MessageRow, type RowOf } from "./rows.tsx";
import type { PageSelection, Select } from "./selection.ts";
import { Contents, findBlocks, Summary } from "./summary.tsx";

interface Props {
  comparison: Comparison;
  /** Stands in place of the Before side. */
  panel?: ComponentChildren;
  filter: Filter;
  setFilter(filter: Filter): void;
  selection: PageSelection;
  select: Select;
}

export function Diff({ comparison, panel, filter, setFilter, selection, select }: Props) {
  const { folded, kept, summary, layout, cut, edits } = comparison;
  const search = filter.search.trim();
  const [isSource, setSource] = useState(false);
  const findFate = useMemo(() => mapFates(comparison), [comparison]);
  const choices = useMemo(() => mapChoices(edits), [edits]);
  const homes = useMemo(() => ({ before: { key: CUT }, after: { key: SUMMARY } }), [cut]);
  const { entryId, span } = selection;
  const visits = useMemo(
    () => ({ before: entryId ? { entryId } : undefined, after: span && { key: SUMMARY } }),
    [selection],
  );
  const inSummary = useMemo(() => (search ? findBlocks(summary, search).length : 0), [summary, search]);

  const drawFate = ({ label, span }: RowFate) =>
    span ? (
      <button type="button" class="link" title="Show it in the summary" onClick={() => select({ span, isBlock: true })}>
        {label}
      </button>
    ) : (
      label && <small>{label}</small>
    );

  function drawMessage(side: Side, row: RowOf<"message">, toggle: Toggle) {
    const fate = findFate(row);
    const { change, span } = fate;
    const lost = change === "shortened" && span ? findLostLines(summary.slice(span.start, span.end), row.text) : [];
    const end = (
      <>
        {side === "before" && row.cut !== undefined && row.cut !== cut && (
          <Button does={{ type: "move-cut", cut: row.cut }} kind="link">
            Cut here
          </Button>
        )}
        {side === "before" && <KeepDrop choices={choices} keep={row.ids} />}
        <small>{formatTokens(row.tokens)}</small>
      </>
    );
    const marks = [...findMatches(row.text, [search]), ...lost];
    const showInPlace = search ? () => setFilter(NO_FILTER) : undefined;
    return <MessageRow {...{ row, toggle, marks, end, showInPlace }} remark={drawFate(fate)} />;
  }

  const list = (side: "before" | "after") => ({
    side,
    layout,
    filter,
    home: homes[side],
    visit: visits[side],
    getClass: (row: Row) => (row.kind === "summary" ? "added" : findFate(row).change),
    draw(row: Row, toggle: Toggle) {
      if (row.kind === "message") return drawMessage(side, row, toggle);
      if (row.kind === "summary") return <Summary {...{ comparison, search, isSource, selection, select }} />;
      if (row.kind !== "group")
        return <p>Cut: {kept ? "what follows is kept word for word" : "the summary covers everything"}</p>;
      return (
        <GroupRow {...{ row, toggle }}>
          {drawFate(findFate(row))}
          {side === "before" && <KeepDrop choices={choices} keep={row.results} />}
        </GroupRow>
      );
    },
  });
  return (
    <div class="panes">
      {panel || <MessageList {...list("before")} title={`Before: ${plural(folded + kept, "message")}`} />}
      <MessageList {...list("after")} title={`After: summary + ${plural(kept, "message")}`} alsoFound={inSummary}>
        {edits && <StrikeButton />}
        <Contents {...{ comparison, select }} />
        <button
          type="button"
          class="link"
          title="The very text that the agent is sent"
          aria-pressed={isSource}
          onClick={() => setSource(!isSource)}
        >
          Source
        </button>
      </MessageList>
    </div>
  );
}

function StrikeButton() {
  const passages = useSelectedPassages();
  if (!passages.length) return null;
  const strike = () => {
    send({ type: "strike", passages });
    getSelection()?.removeAllRanges();
  };
  return (
    <button type="button" class="primary" onMouseDown={(event) => event.preventDefault()} onClick={strike}>
      Strike out selection
    </button>
  );
}

/** The lines of a shortened message that its part of the summary lacks. An ellipsis shows where the row clips it. */
const findLostLines = (kept: string, text: string): Highlight[] =>
  linesOf(text)
    .filter((line) => !kept.includes(line.text.replace(/^…|…$/g, "")))
    .map(({ start, end }) => ({ start, end, kind: "lost" }));
