import { sep } from "node:path";
import { oneLine } from "../../core/format.ts";
import { object, strings } from "../../core/json.ts";
import type { Calibration } from "../../core/session/gauge.ts";
import { type Entry, sumTokens } from "../../core/session/message.ts";
import { sharesOf } from "../../core/session/shares.ts";
import type { Session } from "../../engine/status.ts";
import type { Chart } from "../../protocol/view.ts";
import { labelOf } from "./labels.ts";

const MOST_POINTS = 400;
const LARGEST = 5;

/** The context's size along the session, and what fills `context`. */
export function chartOf(session: Session, context: Entry[], cuts: number[], calibration: Calibration): Chart {
  const { history, compactions } = session;
  const { scale, prefix } = calibration;
  const restarts = new Map(compactions.filter((c) => !c.undone).map((c) => [c.historyLength, sumTokens(c.after)]));
  const stride = Math.ceil(history.length / MOST_POINTS);
  const points = [{ x: 0, tokens: prefix }];
  let tokens = prefix;
  history.forEach((entry, index) => {
    const restart = restarts.get(index);
    if (restart !== undefined) {
      const x = index / history.length;
      points.push({ x, tokens }, { x, tokens: prefix + scale * restart });
      tokens = prefix + scale * restart;
    }
    tokens = (entry.promptTokens ?? tokens) + (entry.isSummary ? 0 : scale * entry.tokens);
    const isDrawn = index % stride === 0 || index === history.length - 1;
    if (isDrawn) points.push({ x: (index + 1) / history.length, tokens: Math.round(tokens) });
  });

  const places = new Map(history.map((entry, index) => [entry.id, index / history.length]));
  return {
    points,
    compactions: [...restarts.keys()].map((length) => length / history.length),
    cuts: cuts.map((cut) => ({ cut, x: places.get(context[cut]?.id ?? "") ?? 1 })),
    shares: sharesOf(context, calibration),
    largest: largestOf(context, scale, session.cwd),
  };
}

function largestOf(context: Entry[], scale: number, cwd: string | undefined): Chart["largest"] {
  const calls = new Map(context.flatMap((entry) => (entry.toolCalls ?? []).map((call) => [call.id, call])));
  return context
    .toSorted((a, b) => b.tokens - a.tokens)
    .slice(0, LARGEST)
    .map((entry) => {
      const call = calls.get(entry.toolCallId ?? "") ?? entry.toolCalls?.[0];
      const text = call
        ? [call.name, ...strings(Object.values(object(call.args)))].join(" ")
        : `${labelOf(entry)}: ${entry.content}`;
      const label = oneLine(cwd ? text.replace(cwd + sep, "") : text, 90);
      return { entryId: entry.id, label, tokens: Math.round(scale * entry.tokens) };
    });
}
