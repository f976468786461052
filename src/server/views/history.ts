// Turns a whole session into what "Open history" shows.
import { randomUUID } from "node:crypto";
import { describeSavings, measureCompaction } from "../../core/cost/savings.ts";
import { calibrate } from "../../core/session/gauge.ts";
import type { Opened } from "../../engine/status.ts";
import type { HistoryView } from "../../protocol/view.ts";
import { authorOf, buildHeading } from "./labels.ts";
import { splitParts } from "./parts.ts";
import { type RowSection, Rows } from "./rows.ts";

export interface HistoryWithRows {
  view: HistoryView;
  rows: Rows;
}

export function showHistory(opened: Opened): HistoryWithRows {
  const { agent, session } = opened;
  const { file, history, context, compactions } = session;
  const calibration = calibrate(session, agent.usualPrefix);
  const present = new Set(context.map(({ id }) => id));
  const between = (from: number, to?: number): RowSection => ({
    parts: splitParts(history.slice(from, to), ({ id }) => (present.has(id) ? "kept" : "earlier")),
  });
  const sections = compactions.flatMap((compaction, index): RowSection[] => {
    const { id, time, undone, historyLength } = compaction;
    const savings = undone ? "undone" : describeSavings(measureCompaction(session, compaction, calibration));
    const author = authorOf(compaction, opened);
    return [
      between(compactions[index - 1]?.historyLength ?? 0, historyLength),
      { kind: "compaction", key: `compaction ${index}`, change: "kept", compaction: id, author, time, savings },
    ];
  });
  sections.push(between(compactions.at(-1)?.historyLength ?? 0));
  return {
    view: { file, ...buildHeading(opened), layout: randomUUID(), messages: history.length },
    rows: new Rows({ sections: () => sections, scale: calibration.scale }),
  };
}
