// Before and after, side by side, with their search and filters.
import { useEffect, useMemo, useState } from "preact/hooks";
import { plural } from "../core/format.ts";
import type { Comparison, FactView, Speaker } from "../protocol/view.ts";
import { Pane } from "./pane.tsx";
import type { Select, Selection } from "./selection.ts";

const SPEAKERS: [Speaker, string][] = [
  ["you", "You"],
  ["agent", "Agent"],
  ["tool", "Tools"],
  ["other", "Other"],
];

const NO_FILTER = { search: "", hidden: [] as Speaker[] };

export function Diff({
  comparison,
  selection,
  select,
}: {
  comparison: Comparison;
  selection: Selection;
  select: Select;
}) {
  const { folded, kept, facts } = comparison;
  const [filter, setFilter] = useState(NO_FILTER);
  // A filter could hide the message that was just selected.
  useEffect(() => void (selection.entryId && setFilter(NO_FILTER)), [selection]);
  const factsByEntry = useMemo(() => {
    const grouped = new Map<string, FactView[]>();
    for (const fact of facts) {
      if (fact.source) grouped.set(fact.source.entryId, [...(grouped.get(fact.source.entryId) ?? []), fact]);
    }
    return grouped;
  }, [facts]);

  const { search, hidden } = filter;
  const toggle = (speaker: Speaker) =>
    setFilter({
      search,
      hidden: hidden.includes(speaker) ? hidden.filter((each) => each !== speaker) : [...hidden, speaker],
    });
  const shared = { comparison, filter, factsByEntry, selection, select };
  return (
    <section class="diff" aria-label="Before and after">
      <div class="filters">
        <input
          type="search"
          aria-label="Search messages"
          placeholder="Search messages"
          value={search}
          onInput={(event) => setFilter({ hidden, search: event.currentTarget.value })}
        />
        {SPEAKERS.map(([speaker, name]) => (
          <button
            key={speaker}
            type="button"
            class="toggle"
            aria-pressed={!hidden.includes(speaker)}
            onClick={() => toggle(speaker)}
          >
            {name}
          </button>
        ))}
      </div>
      <div class="panes">
        <Pane side="before" title={`Before: ${plural(folded + kept, "message")}`} {...shared} />
        <Pane side="after" title={`After: summary + ${plural(kept, "message")}`} {...shared} />
      </div>
    </section>
  );
}
