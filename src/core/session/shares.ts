// What fills a context, by who wrote it.
import type { Calibration } from "./gauge.ts";
import type { Entry } from "./message.ts";

const LABELS = { prefix: "Prefix", you: "You", agent: "Agent", tool: "Tool output", other: "Summaries and injected" };

function shareOf({ role, typed, isSummary, isPrefix }: Entry): keyof typeof LABELS {
  if (isPrefix) return "prefix";
  if (isSummary) return "other";
  if (typed !== undefined) return "you";
  return role === "assistant" ? "agent" : role === "tool" ? "tool" : "other";
}

/** An agent's calls count as its own, and their results as tool output. */
export function sharesOf(
  context: readonly Entry[],
  { scale, prefix }: Calibration,
): { label: string; tokens: number }[] {
  const sizes = { prefix: prefix / scale, you: 0, agent: 0, tool: 0, other: 0 };
  for (const entry of context) sizes[shareOf(entry)] += entry.tokens;
  return Object.entries(LABELS).map(([key, label]) => ({
    label,
    tokens: Math.round(scale * sizes[key as keyof typeof sizes]),
  }));
}
