// What a session stores at a line, and who wrote it, as every front end shows them.
import { callText } from "../text/call-text.ts";
import type { Entry } from "./message.ts";

/** Agents store summaries and their own notes under the user's role, but only what the person typed is theirs. */
export function authorOf(entry: Entry): "summary" | "system" | Entry["role"] {
  if (entry.isSummary) return "summary";
  return entry.role === "user" && entry.typed === undefined ? "system" : entry.role;
}

/** A message's whole text, and then each of its tool calls. */
export const storedText = ({ content, toolCalls = [] }: Entry): string =>
  [content, ...toolCalls.map((call) => `Tool call: ${callText(call)}`)].filter(Boolean).join("\n\n");

/** The messages at a line, of which there can be several or none, with `around` neighbours on each side. */
export function storedAt(history: readonly Entry[], line: number, around = 0): Entry[] {
  const places = history.flatMap((entry, index) => (entry.line === line ? index : []));
  return history.filter((_, index) => places.some((place) => Math.abs(index - place) <= around));
}

/** Says that a line holds no message, and which lines nearby do. */
export function nothingAt(history: readonly Entry[], line: number): string {
  const lines = history.map((entry) => entry.line).sort((a, b) => a - b);
  const nearest = [lines.findLast((other) => other < line), lines.find((other) => other > line)].filter(Boolean);
  const advice = nearest.length ? ` The nearest ${nearest.length > 1 ? "are at lines" : "is at line"} ` : "";
  return `No message is stored at line ${line}.${advice && `${advice}${nearest.join(" and ")}.`}`;
}
