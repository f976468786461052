// Whether the context after the fold is one that the agent can load, and smaller.
import { formatTokens } from "../format.ts";
import { type Entry, tokensIn } from "../session/message.ts";
import type { Finding } from "./judgement.ts";

export function checkSaving(summary: string, replacedTokens: number): Finding[] {
  const tokens = tokensIn(summary);
  if (tokens < replacedTokens) return [];
  const message = `The summary takes ${formatTokens(tokens)} tokens and replaces ${formatTokens(replacedTokens)}, so it saves nothing.`;
  const advice = "Shorten it, or compact more.";
  return [{ check: "no-saving", severity: "error", message, advice, span: { start: 0, end: summary.length } }];
}

/** A provider rejects every request that holds a result without its call. */
export function checkTail(tail: readonly Entry[], folded: readonly Entry[]): Finding[] {
  const calls = new Set(tail.flatMap(({ toolCalls = [] }) => toolCalls.map(({ id }) => id)));
  const orphans = tail.filter(({ role, toolCallId }) => role === "tool" && !calls.has(toolCallId ?? ""));
  // A result whose call was lost before the fold is the agent's own affair, unless the tail would start with it.
  const parted = orphans.find(
    (result) =>
      result === tail[0] || folded.some(({ toolCalls }) => toolCalls?.some(({ id }) => id === result.toolCallId)),
  );
  if (!parted) return [];
  const message = `The cut parts the tool result on line ${parted.line} from its call, so the agent's next request would fail.`;
  return [{ check: "broken-context", severity: "error", message, advice: "Move the cut." }];
}
