// The person's place in a list of messages: the row that they chose, which a search or a filter must not lose.
import { useEffect, useRef, useState } from "preact/hooks";
import { CUT, type Goal, type RowPlace, type Side, SUMMARY } from "../protocol/rows.ts";
import { locate } from "./bridge.ts";
import type { Filter } from "./filters.tsx";
import { useVirtualRows } from "./virtual.ts";

export interface PlaceOptions {
  side: Side;
  /** Changes whenever the rows do. */
  layout: string;
  filter: Filter;
  /** Where the list stands while no row is chosen. Another object goes there again. */
  home: Goal;
  /** A row that was chosen from outside the list. Another object goes there again. */
  visit?: Goal;
}

/** A row is measured only once it is drawn, so the list takes a few frames to come to rest. */
const SETTLE_MS = 250;

export function usePlace({ side, layout, filter, home, visit }: PlaceOptions) {
  const [expanded, setExpanded] = useState<string[]>([]);
  const [chosen, setChosen] = useState<string>();
  const [destination, setDestination] = useState<Pick<RowPlace, "index" | "key">>();
  const anchor = useRef<Goal | undefined>(undefined);
  const query = { side, ...filter, expanded };
  const rows = useVirtualRows(query, layout);
  const { list, scroller, visible, isCurrent } = rows;
  const search = filter.search.trim();

  const choose = (key: string | undefined) => {
    anchor.current = key === undefined ? undefined : { key };
    setChosen(key);
  };
  useEffect(() => choose(undefined), [home]);
  useEffect(() => {
    anchor.current = visit ?? anchor.current;
  }, [visit]);
  useEffect(() => {
    if (search) return setDestination({ index: 0, key: "" });
    let isWanted = true;
    const goal = anchor.current;
    void locate(query, goal ?? home).then((place) => {
      if (!place || !isWanted) return;
      setExpanded((keys) => [...new Set([...keys, ...place.expand])]);
      if (goal) choose(place.key);
      setDestination(place);
    });
    return () => {
      isWanted = false;
    };
  }, [home, visit, search, filter.hidden.join()]);

  useEffect(() => {
    if (!destination || !isCurrent) return;
    const { index, key } = destination;
    setDestination(undefined);
    // The summary scrolls to its own selected line.
    if (key === SUMMARY && visible[0]?.index === 0) return;
    if (index) list.scrollToIndex(index, { align: key === CUT ? "center" : "start" });
    else scroller.current?.scrollTo({ top: 0 });
    const showMatch = () => scroller.current?.querySelector(".row.selected mark")?.scrollIntoView({ block: "nearest" });
    if (!search) setTimeout(showMatch, SETTLE_MS);
  }, [destination, isCurrent]);

  const toggle = (key: string) =>
    setExpanded(expanded.includes(key) ? expanded.filter((each) => each !== key) : [...expanded, key]);
  return { ...rows, chosen, choose, toggle };
}
