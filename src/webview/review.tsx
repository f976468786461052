// A proposal or an audit: its problems, the plot, and the diff, whose left side can give way to a panel.
import { useEffect, useRef, useState } from "preact/hooks";
import type { Comparison, View } from "../protocol/view.ts";
import { Breakdown } from "./breakdown.tsx";
import { ContextChart } from "./chart.tsx";
import { mapChoices } from "./choice.tsx";
import { Diff } from "./diff.tsx";
import { countEdits, Edits } from "./edits.tsx";
import { AllFacts } from "./facts.tsx";
import { Filters, NO_FILTER } from "./filters.tsx";
import { Problems } from "./problems.tsx";
import type { PageSelection } from "./selection.ts";

export function Review({
  view,
  comparison,
  contextVisits,
}: {
  view: View;
  comparison: Comparison;
  contextVisits: number;
}) {
  const { facts, items, parts, edits, masked } = comparison;
  const [tab, setTab] = useState("messages");
  useEffect(() => void (contextVisits && setTab("context")), [contextVisits]);
  const [selection, setSelection] = useState<PageSelection>({});
  const [filter, setFilter] = useState(NO_FILTER);
  const select = (next: PageSelection) => {
    setSelection(next);
    if (!next.entryId && !next.span) return;
    // A panel, a filter or a long list above the diff could hide what was just selected.
    if (next.entryId && (tab !== "facts" || !next.span)) setTab("messages");
    setFilter(NO_FILTER);
    document.querySelector(".pane")?.scrollIntoView({ block: "nearest" });
  };
  // What has just been kept is shown where it now stands.
  const kept = edits?.choices.flatMap(({ entryId, isKept }) => (isKept ? entryId : [])) ?? [];
  const known = useRef(kept);
  useEffect(() => {
    const span = items.find(({ id }) => kept.includes(id) && !known.current.includes(id))?.span;
    known.current = kept;
    if (span) setSelection({ span, isBlock: true, isAtTop: true });
  }, [edits]);
  const factProps = { comparison, canEdit: !!edits, selection, select };
  const tabs = [
    { id: "messages", name: "Messages" },
    { id: "context", name: "Context", panel: <Breakdown parts={parts} choices={mapChoices(edits)} /> },
    { id: "facts", name: "Facts", count: facts.length, panel: <AllFacts {...factProps} /> },
  ];
  if (edits) {
    const count = countEdits(comparison) + (masked?.length ?? 0);
    tabs.push({
      id: "edits",
      name: masked ? "Masked and edited" : "Your edits",
      count,
      panel: <Edits {...{ comparison, edits }} />,
    });
  }
  return (
    <>
      <Problems {...factProps} />
      {!view.target.destination && <ContextChart comparison={comparison} />}
      <section class="diff" aria-label="Before and after">
        <div class="toolbar">
          <div class="tabs">
            {tabs.map(({ id, name, count }) => (
              <button key={id} type="button" aria-pressed={id === tab} onClick={() => setTab(id)}>
                {name} {!!count && <span class="badge">{count}</span>}
              </button>
            ))}
          </div>
          <Filters
            filter={filter}
            setFilter={(next) => {
              setTab("messages");
              setFilter(next);
            }}
          />
        </div>
        <Diff
          {...{ comparison, filter, setFilter, selection, select }}
          panel={tabs.find(({ id }) => id === tab)?.panel}
        />
      </section>
    </>
  );
}
