// What a summary does with each row of the Before side.
import type { Span } from "../core/text/spans.ts";
import type { Row } from "../protocol/rows.ts";
import type { Comparison } from "../protocol/view.ts";

export interface Fate {
  /** Absent for a row that needs no word, such as one in the tail. */
  label?: string;
  change: "kept" | "shortened" | "removed";
  /** Where the summary has it. */
  span?: Span;
}

export function fatesIn({ messages, leftOut, facts }: Comparison): (row: Row) => Fate {
  const dropped = leftOut.map((entryId) => ({ entryId, status: "dropped", span: undefined }));
  const accounts = new Map([...dropped, ...messages].map((message) => [message.entryId, message]));
  const words = new Map(facts.flatMap((fact) => (fact.kind === "words" ? [[fact.source?.entryId, fact]] : [])));
  return (row) => {
    if (row.change === "kept" || row.change === "added") return { change: "kept" };
    if (row.kind === "group") return { change: row.isTraffic ? "removed" : "kept" };
    const said = row.kind === "message" && row.speaker !== "tool" ? accounts.get(row.entryId) : undefined;
    if (!said) return { change: "removed", label: "set aside" };
    const { status, span, entryId } = said;
    if (status === "whole") return { change: "kept", label: "kept", span };
    if (status === "shortened") return { change: "shortened", label: "shortened", span };
    // An agent's own summary holds the person's words in its own way, if at all.
    const fact = words.get(entryId);
    if (!fact || fact.status === "missing") return { change: "removed", label: fact ? "missing" : "left out" };
    return { change: "kept", label: fact.status === "quoted" ? "kept" : "probably kept", span: fact.span };
  };
}
