import { oneLine } from "../core/format.ts";
import type { Calibration } from "../core/gauge.ts";
import { type Entry, sumTokens } from "../core/message.ts";
import type { Transcript } from "../core/transcript.ts";
import type { Chart } from "../protocol/view.ts";
import { callText, fullText, labelOf, speakerOf } from "./labels.ts";

const MOST_POINTS = 400;
const LARGEST = 5;

/** The context's size along the session, and what fills `context`. */
export function chartOf(session: Transcript, context: Entry[], cuts: number[], calibration: Calibration): Chart {
  const { history, compactions } = session;
  const { scale, prefix } = calibration;
  const restarts = new Map(compactions.filter((c) => !c.undone).map((c) => [c.historyLength, sumTokens(c.after)]));
  const stride = Math.ceil(history.length / MOST_POINTS);
  const points = [{ x: 0, tokens: prefix }];
  let tokens = prefix;
  history.forEach((entry, index) => {
    const restart = restarts.get(index);
    if (restart !== undefined) points.push({ x: index / history.length, tokens });
    if (restart !== undefined) tokens = prefix + scale * restart;
    else tokens = (entry.promptTokens ?? tokens) + (entry.isSummary ? 0 : scale * entry.tokens);
    const isDrawn = restart !== undefined || index % stride === 0 || index === history.length - 1;
    if (isDrawn) points.push({ x: (index + 1) / history.length, tokens: Math.round(tokens) });
  });

  const places = new Map(history.map((entry, index) => [entry.id, index / history.length]));
  return {
    points,
    compactions: compactions.map(({ historyLength }) => historyLength / history.length),
    cuts: cuts.map((cut) => ({ cut, x: places.get(context[cut]?.id ?? "") ?? 1 })),
    shares: sharesOf(context, calibration),
    largest: largestOf(context, scale),
  };
}

function sharesOf(context: Entry[], { scale, prefix }: Calibration): Chart["shares"] {
  const sizes = { prefix: prefix / scale, you: 0, agent: 0, tool: 0, other: 0 };
  for (const entry of context) sizes[entry.isPrefix ? "prefix" : speakerOf(entry)] += entry.tokens;
  const labels = { prefix: "Prefix", you: "You", agent: "Agent", tool: "Tool output", other: "Summaries and injected" };
  return Object.entries(labels).map(([key, label]) => ({
    label,
    tokens: Math.round(scale * sizes[key as keyof typeof sizes]),
  }));
}

function largestOf(context: Entry[], scale: number): Chart["largest"] {
  const calls = new Map(context.flatMap((entry) => (entry.toolCalls ?? []).map((call) => [call.id, call])));
  return context
    .toSorted((a, b) => b.tokens - a.tokens)
    .slice(0, LARGEST)
    .map((entry) => {
      const call = calls.get(entry.toolCallId ?? "");
      const label = oneLine(call ? callText(call) : `${labelOf(entry)}: ${fullText(entry)}`, 90);
      return { entryId: entry.id, label, tokens: Math.round(scale * entry.tokens) };
    });
}
