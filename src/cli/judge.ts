import { InputError } from "../core/errors.ts";
import * as engine from "../engine/compact.ts";
import { openSession, resolveAddress } from "../engine/status.ts";
import { findingLines, findingsJson, type RunCommand, textFlag } from "./command.ts";
import { warnIfLost } from "./state.ts";

export const check: RunCommand = async ([file = ""], flags) => {
  const summaryFile = textFlag(flags, "summary-file");
  if (!summaryFile) throw new InputError("check needs --summary-file.");
  const summary = await engine.readUtf8(summaryFile);
  const { verdict, findings } = await engine.check((await openSession(await resolveAddress(file))).session, summary);
  return {
    json: { verdict, findings: findingsJson(findings) },
    lines: [`Verdict: ${verdict}`, ...findingLines(findings)],
    failed: verdict === "fail",
  };
};

export const audit: RunCommand = async ([file = ""]) => {
  const { agent, session } = await openSession(await resolveAddress(file));
  await warnIfLost(session.file);
  const rows = engine.audit(session);
  const lines = rows.flatMap(({ line, by, verdict, findings, undone }) => [
    `Line ${line}, by ${by === "agent" ? agent.name : "Foldcheck"}: ${verdict}${verdict === "unreadable" ? ", as it is stored encrypted" : ""}${undone ? " (undone)" : ""}`,
    ...findingLines(findings),
  ]);
  const isRescuable = rows.findLast(({ undone }) => !undone)?.verdict === "fail";
  if (isRescuable) lines.push("The summary in force fails. `foldcheck undo` brings the history back.");
  return {
    json: rows.map(({ line, by, verdict, findings, undone }) => ({
      line,
      by,
      verdict,
      findings: findingsJson(findings),
      undone,
    })),
    lines: rows.length ? lines : ["This session has never been compacted."],
    failed: rows.some(({ verdict, undone }) => verdict === "fail" && !undone),
  };
};
