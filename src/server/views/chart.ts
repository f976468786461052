import { findColdRestarts } from "../../core/cost/cache.ts";
import { describeSavings, measureCompaction } from "../../core/cost/savings.ts";
import type { Calibration } from "../../core/session/gauge.ts";
import type { Entry } from "../../core/session/message.ts";
import type { Session } from "../../engine/status.ts";
import type { Chart } from "../../protocol/view.ts";

const MOST_POINTS = 400;

/** The context's size along the session. `cuts` are indexes into `context`. */
export function plotSession(session: Session, context: Entry[], cuts: number[], calibration: Calibration): Chart {
  const { scale, prefix } = calibration;
  // The source of a continued session was never in this one's context.
  const history = session.history.filter((entry) => !entry.session);
  const skipped = session.history.length - history.length;
  const inForce = session.compactions
    .filter(({ undone }) => !undone)
    .map((each) => ({ at: each.historyLength - skipped, ...measureCompaction(session, each, calibration) }));
  const restarts = new Map(inForce.map(({ at, tokensAfter }) => [at, tokensAfter]));
  const stride = Math.ceil(history.length / MOST_POINTS);
  const points = [{ x: 0, tokens: prefix }];
  let tokens = prefix;
  // A compaction may be the newest thing in the session, after its last message.
  for (const [index, entry] of [...history, undefined].entries()) {
    const x = index / history.length;
    const restart = restarts.get(index);
    if (restart !== undefined) points.push({ x, tokens }, { x, tokens: restart });
    if (!entry) break;
    tokens = Math.round((entry.promptTokens ?? restart ?? tokens) + (entry.isSummary ? 0 : scale * entry.tokens));
    if (index % stride === 0 || index === history.length - 1) points.push({ x: (index + 1) / history.length, tokens });
  }

  const places = new Map(history.map((entry, index) => [entry.id, index / history.length]));
  return {
    points,
    compactions: inForce.map((each) => ({ x: each.at / history.length, label: describeSavings(each) })),
    coldRestarts: findColdRestarts(session).flatMap(({ id }) => places.get(id) ?? []),
    cuts: cuts.map((cut) => ({ cut, x: places.get(context[cut]?.id ?? "") ?? 1 })),
  };
}
