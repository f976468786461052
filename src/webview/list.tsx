// A list of messages. It is one stop for Tab: the arrow keys choose a row, and only that row's buttons follow it.
import type { ComponentChildren } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { Row } from "../protocol/rows.ts";
import { type PlaceOptions, usePlace } from "./place.ts";

export type Toggle = (key: string) => void;

interface Props extends PlaceOptions {
  title: string;
  /** Matches that are not rows of their own. */
  alsoFound?: number;
  /** Buttons beside the title. */
  children?: ComponentChildren;
  getClass(row: Row): string;
  draw(row: Row, toggle: Toggle): ComponentChildren;
}

export function MessageList({ title, alsoFound = 0, getClass, draw, children, ...options }: Props) {
  const { scroller, list, visible, total, messages, isCurrent, chosen, choose, toggle } = usePlace(options);
  const { side, filter } = options;
  const search = filter.search.trim();
  const current = visible.find(({ row }) => row && row.key === chosen);

  useLayoutEffect(() => {
    for (const button of scroller.current?.querySelectorAll("button") ?? []) {
      button.tabIndex = button.closest(".row.selected") ? 0 : -1;
    }
  });

  /** The browser scrolls through a row that is taller than the room left, as it does with any text. */
  function step(by: 1 | -1): boolean {
    const top = scroller.current?.scrollTop ?? 0;
    const bottom = top + (scroller.current?.clientHeight ?? 0);
    const inView = visible.filter(({ start, size }) => start + size > top && start < bottom);
    const from = current && inView.includes(current) ? current : undefined;
    if (from && (by > 0 ? from.start + from.size > bottom + 1 : from.start < top - 1)) return false;
    const next = from ? visible.find(({ index }) => index === from.index + by) : inView.at(by > 0 ? 0 : -1);
    if (!next?.row) return false;
    choose(next.row.key);
    scroller.current?.focus();
    if (next.size > bottom - top) return false;
    list.scrollToIndex(next.index);
    return true;
  }

  // The browser would animate Home and End, and stop short when a row that it passes is measured.
  function onKeyDown(event: KeyboardEvent): void {
    const { key, target, currentTarget } = event;
    if (key === "Home") list.scrollToIndex(0, { align: "start" });
    else if (key === "End") list.scrollToIndex(total - 1, { align: "end" });
    else if (key === "Enter" && target === currentTarget) {
      scroller.current?.querySelector<HTMLElement>(".row.selected :is(.in-place, [aria-expanded])")?.click();
    } else if (!(key === "ArrowDown" && step(1)) && !(key === "ArrowUp" && step(-1))) return;
    event.preventDefault();
  }

  return (
    <div class="pane">
      <div class="pane-head">
        <h2 id={side}>
          {title} <small aria-live="polite">{search && isCurrent ? `${messages + alsoFound} found` : ""}</small>
        </h2>
        {children}
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to be able to scroll it */}
      <section class="scroller" aria-labelledby={side} tabIndex={0} ref={scroller} onKeyDown={onKeyDown}>
        {isCurrent && !total && (
          <p class="empty">{search ? `No message holds “${search}”.` : "There is no message to show."}</p>
        )}
        <ol style={{ height: `${list.getTotalSize()}px` }}>
          {visible.map(
            ({ index, start, row }) =>
              row && (
                <li
                  key={index}
                  class={`row ${row.kind} ${getClass(row)}${row.key === chosen ? " selected" : ""}`}
                  style={{ top: `${start}px` }}
                  aria-posinset={index + 1}
                  aria-setsize={total}
                  aria-current={row.key === chosen}
                  data-index={index}
                  ref={list.measureElement}
                  onClickCapture={() => choose(row.key)}
                >
                  {draw(row, toggle)}
                </li>
              ),
          )}
        </ol>
      </section>
    </div>
  );
}
