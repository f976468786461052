import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

const BATCH = 50;

/** It grows on request and never scrolls by itself, so no row is cut in half. */
export function ShortList<Item>(props: {
  label: string;
  items: Item[];
  /** How many are shown at the start. */
  first?: number;
  draw(item: Item, index: number): ComponentChildren;
}) {
  const { label, items, draw, first = 4 } = props;
  const [limit, setLimit] = useState(first);
  // The last row takes no more room than the button that would show it.
  const shown = items.length === limit + 1 ? items : items.slice(0, limit);
  if (!items.length) return null;
  return (
    <ul class="facts" aria-label={label}>
      {shown.map(draw)}
      {items.length > first + 1 && (
        <li>
          <button
            type="button"
            class="link"
            onClick={() => setLimit(shown.length < items.length ? limit + BATCH : first)}
          >
            {shown.length < items.length ? `Show more (${items.length - limit} left)` : "Show fewer"}
          </button>
        </li>
      )}
    </ul>
  );
}
