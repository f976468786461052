// What each side of the inspector's diff lists.
import { plural } from "../../core/format.ts";
import type { Entry } from "../../core/session/message.ts";
import { foldedHistory } from "../../core/session/transcript.ts";
import { CUT, SUMMARY } from "../../protocol/rows.ts";
import { splitParts } from "./parts.ts";
import type { RowSection } from "./rows.ts";

/** The originals that an earlier compaction folded come first, since a summary is made from them too. */
export function beforeSections(history: Entry[], before: Entry[], kept: Entry[]): RowSection[] {
  const earlier = foldedHistory(history, before);
  const keptIds = new Set(kept.map(({ id }) => id));
  const parts = splitParts(before, ({ id }) => (keptIds.has(id) ? "kept" : "folded"));
  const tail = parts.findLastIndex(({ change }) => change === "folded") + 1;
  return [
    { parts: splitParts(earlier, () => "earlier"), label: `${plural(earlier.length, "message")} compacted earlier` },
    { parts: parts.slice(0, tail) },
    { kind: "cut", key: CUT, change: "kept" },
    { parts: parts.slice(tail) },
  ];
}

export const afterSections = (kept: Entry[]): RowSection[] => [
  { kind: "summary", key: SUMMARY, change: "added" },
  { parts: splitParts(kept, () => "kept") },
];
