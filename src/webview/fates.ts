// What a summary does with each row of the Before side.
import type { Span } from "../core/text/spans.ts";
import type { Row } from "../protocol/rows.ts";
import type { Comparison } from "../protocol/view.ts";

export interface RowFate {
  /** Absent for a row that needs no word, such as one in the tail. */
  label?: string;
  change: "kept" | "shortened" | "removed";
  /** Where the summary has it. */
  span?: Span;
}

export function mapFates({ items, facts }: Comparison): (row: Row) => RowFate {
  const byId = new Map(items.map((item) => [item.id, item]));
  const words = new Map(facts.flatMap((fact) => (fact.kind === "words" ? [[fact.source?.entryId, fact]] : [])));
  return (row) => {
    if (row.change === "kept" || row.change === "added") return { change: "kept" };
    if (row.kind === "group") {
      // A call's id is that of the reply which made it, so only results tell what is quoted of the run.
      const quoted = row.results.flatMap((id) => byId.get(id) ?? []);
      if (!quoted.length) return { change: row.isTraffic ? "removed" : "kept" };
      const isWhole = quoted.filter(({ fate }) => fate === "quoted").length === row.results.length;
      return { change: isWhole ? "kept" : "shortened", label: isWhole ? "kept" : "in part", span: quoted[0]?.span };
    }
    if (row.kind !== "message") return { change: "kept" };
    if (row.label === "call") return { change: "removed" };
    const { fate, span } = byId.get(row.entryId) ?? {};
    const fact = words.get(row.entryId);
    if (fact?.status === "missing" && !fate) return { change: "removed", label: "missing" };
    if (fate === "quoted") return { change: "kept", label: "kept", span };
    if (fate === "shortened") return { change: "shortened", label: "shortened", span };
    // An agent's own summary holds the person's words in its own way, if at all.
    if (fact) return { change: "kept", label: fact.status === "quoted" ? "kept" : "probably kept", span: fact.span };
    return { change: "removed", label: row.speaker === "agent" ? "left out" : "set aside" };
  };
}
