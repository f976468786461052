// A long list of which only the rows in view are fetched and drawn.
import { elementScroll, observeElementOffset, observeElementRect, Virtualizer } from "@tanstack/virtual-core";
import { useEffect, useLayoutEffect, useReducer, useRef, useState } from "preact/hooks";
import type { Row, RowQuery } from "../protocol/rows.ts";
import { fetchRows } from "./bridge.ts";

/** Rows are fetched in whole blocks, with one more on each side, so that scrolling seldom waits. */
const BLOCK = 40;
const USUAL_HEIGHT = 56;
/** A row that is scrolled to shows this much of what came before it. */
const LEAD_IN = 72;

export function useVirtualRows(query: RowQuery, layout: string) {
  const scroller = useRef<HTMLElement>(null);
  const [, redraw] = useReducer((count: number, _: undefined) => count + 1, 0);
  const key = JSON.stringify([layout, query]);
  // The old rows stay until the new ones arrive, so nothing flickers.
  const [loaded, setLoaded] = useState({ key: "", from: 0, total: 0, messages: 0, rows: [] as Row[] });

  const options = {
    count: loaded.total,
    overscan: 6,
    scrollPaddingStart: LEAD_IN,
    getScrollElement: () => scroller.current,
    estimateSize: () => USUAL_HEIGHT,
    onChange: () => redraw(undefined),
    scrollToFn: elementScroll,
    observeElementRect,
    observeElementOffset,
  };
  const [list] = useState(() => new Virtualizer<HTMLElement, HTMLElement>(options));
  list.setOptions(options);
  useLayoutEffect(() => list._didMount(), [list]);
  useLayoutEffect(() => list._willUpdate());

  const items = list.getVirtualItems();
  const from = Math.max(0, Math.floor((items[0]?.index ?? 0) / BLOCK) - 1) * BLOCK;
  const to = (Math.floor((items.at(-1)?.index ?? 0) / BLOCK) + 2) * BLOCK;
  useEffect(() => {
    let isWanted = true;
    fetchRows(query, from, to).then((page) => isWanted && page && setLoaded({ key, from, ...page }));
    return () => {
      isWanted = false;
    };
  }, [key, from, to]);

  const visible = items.map(({ index, start, size }) => ({
    index,
    start,
    size,
    row: loaded.rows[index - loaded.from],
  }));
  return { scroller, list, visible, total: loaded.total, messages: loaded.messages, isCurrent: loaded.key === key };
}
