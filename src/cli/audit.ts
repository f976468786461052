import * as engine from "../engine/compact.ts";
import { locateSession, openSession } from "../engine/status.ts";
import type { RunCommand } from "./command.ts";
import { findingLines, findingsJson } from "./findings.ts";
import { warnIfLost } from "./state.ts";

export const audit: RunCommand = async ([file = "."]) => {
  const { agent, session } = await openSession(await locateSession(file));
  await warnIfLost(session.file);
  const rows = engine.audit(session, await engine.readPins(session));
  const lines = rows.flatMap(({ line, by, verdict, findings, undone, note }) => [
    `Line ${line}, by ${by === "agent" ? agent.name : "Foldcheck"}: ${verdict}${verdict === "unreadable" ? ", as it is stored encrypted" : ""}${undone ? " (undone)" : ""}`,
    ...(note ? [`  ${note}`] : []),
    ...findingLines(findings),
  ]);
  const isRescuable = rows.findLast(({ undone }) => !undone)?.verdict === "fail";
  if (isRescuable) lines.push("The summary in force fails. `foldcheck undo` brings the history back.");
  return {
    json: rows.map(({ line, by, verdict, findings, undone, note }) => ({
      line,
      by,
      verdict,
      findings: findingsJson(findings),
      undone,
      note,
    })),
    lines: rows.length ? lines : ["This session has never been compacted."],
    failed: rows.some(({ verdict, undone }) => verdict === "fail" && !undone),
  };
};
