import { describeSavings, measureCompaction } from "../core/cost/savings.ts";
import { formatAge } from "../core/format.ts";
import { calibrate } from "../core/session/gauge.ts";
import * as engine from "../engine/compact.ts";
import { locateSession, openSession } from "../engine/status.ts";
import type { RunCommand } from "./command.ts";
import { findingLines, findingsJson } from "./findings.ts";
import { warnIfLost } from "./state.ts";

export const audit: RunCommand = async ([file = "."]) => {
  const { agent, session } = await openSession(await locateSession(file));
  await warnIfLost(session.file);
  const [pins, calibration] = [await engine.readPins(session), calibrate(session, agent.usualPrefix)];
  const rows = session.compactions.map((compaction) => ({
    ...engine.auditOne(session, compaction, pins),
    savings: measureCompaction(session, compaction, calibration),
  }));
  const lines = rows.flatMap(({ line, time, by, verdict, findings, undone, note, savings }) => [
    `Line ${line}, by ${by === "agent" ? agent.name : "Foldcheck"}: ${verdict}${verdict === "unreadable" ? ", as it is stored encrypted" : ""}${undone ? " (undone)" : ""}`,
    `  ${time ? `${formatAge(time, Date.now())}: ` : ""}${describeSavings(savings)}`,
    ...(note ? [`  ${note}`] : []),
    ...findingLines(findings),
  ]);
  const isRescuable = rows.findLast(({ undone }) => !undone)?.verdict === "fail";
  if (isRescuable) lines.push("The summary in force fails. `foldcheck undo` brings the history back.");
  return {
    json: rows.map(({ line, time, by, verdict, findings, undone, note, savings }) => ({
      line,
      time: time ?? null,
      by,
      verdict,
      findings: findingsJson(findings),
      undone,
      note,
      ...savings,
    })),
    lines: rows.length ? lines : ["This session has never been compacted."],
    failed: rows.some(({ verdict, undone }) => verdict === "fail" && !undone),
  };
};
