// "Open history": the whole session, compacted or not.
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { plural } from "../core/format.ts";
import { lineLabel } from "../core/record/labels.ts";
import type { Row } from "../protocol/rows.ts";
import type { HistoryView, HistoryVisit } from "../protocol/view.ts";
import { formatTime } from "../protocol/wording.ts";
import { Filters, NO_FILTER } from "./filters.tsx";
import { MessageList, type Toggle } from "./list.tsx";
import { findMatches } from "./marked-text.tsx";
import { CompactionRow, GroupRow, MessageRow } from "./rows.tsx";

const NEWEST = { line: Number.MAX_SAFE_INTEGER };

export function History({ history, visit }: { history: HistoryView; visit: HistoryVisit }) {
  const { title, agentName, warnings, layout, messages } = history;
  const [filter, setFilter] = useState(NO_FILTER);
  // A filter could hide the message that was asked for.
  useLayoutEffect(() => setFilter(NO_FILTER), [visit.id]);
  // The page is sent a copy of the visit whenever the session grows, which is no reason to move.
  const goal = useMemo(() => visit.goal, [visit.id]);
  const search = filter.search.trim();

  const draw = (row: Row, toggle: Toggle) => {
    if (row.kind === "group") return <GroupRow {...{ row, toggle }} />;
    if (row.kind === "compaction") return <CompactionRow row={row} />;
    if (row.kind !== "message") return null;
    const words = goal && "entryId" in goal && goal.entryId === row.entryId ? goal.words : [];
    return (
      <MessageRow
        row={row}
        toggle={toggle}
        marks={findMatches(row.text, search ? [search] : (words ?? []))}
        showInPlace={search ? () => setFilter(NO_FILTER) : undefined}
        remark={row.time && <small>{formatTime(row.time)}</small>}
        end={<small>{`${row.change === "earlier" ? "compacted · " : ""}${lineLabel(row)}`}</small>}
      />
    );
  };
  return (
    <main>
      <h1>
        {title} <small>{agentName}</small>
      </h1>
      <div class="notices">
        {warnings.map((warning) => (
          <p key={warning}>{warning}</p>
        ))}
      </div>
      <div class="diff history">
        <Filters filter={filter} setFilter={setFilter} />
        <div class="panes">
          <MessageList
            side="history"
            title={`History: ${plural(messages, "message")}`}
            {...{ layout, filter, draw }}
            home={NEWEST}
            visit={goal}
            getClass={({ change }) => change}
          />
        </div>
      </div>
    </main>
  );
}
