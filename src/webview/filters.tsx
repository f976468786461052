// The search box and the speakers' switches above a list of messages.
import type { RowQuery, RowSpeaker } from "../protocol/rows.ts";

export type Filter = Pick<RowQuery, "search" | "hidden">;

export const NO_FILTER: Filter = { search: "", hidden: [] };

const SPEAKERS: [RowSpeaker, string][] = [
  ["you", "You"],
  ["agent", "Agent"],
  ["tool", "Tools"],
  ["other", "Other"],
];

export function Filters({
  filter: { search, hidden },
  setFilter,
}: {
  filter: Filter;
  setFilter(filter: Filter): void;
}) {
  const toggle = (speaker: RowSpeaker) =>
    setFilter({
      search,
      hidden: hidden.includes(speaker) ? hidden.filter((each) => each !== speaker) : [...hidden, speaker],
    });
  return (
    <div class="filters">
      <input
        type="search"
        aria-label="Search messages"
        placeholder="Search messages"
        value={search}
        onInput={(event) => setFilter({ hidden, search: event.currentTarget.value })}
      />
      <div class="toggles">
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
    </div>
  );
}
