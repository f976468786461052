import { InputError } from "../core/errors.ts";
import { explain } from "../core/explain-error.ts";
import { askSecondOpinion, withObjections } from "../core/gate/second-opinion.ts";
import * as engine from "../engine/compact.ts";
import { locateSession, openSession } from "../engine/status.ts";
import { type RunCommand, textFlag, warnOfReading } from "./command.ts";
import { findingLines, findingsJson, isObjectionable, verdictLine } from "./findings.ts";
import { modelChoice, withModel } from "./model.ts";
import { warnIfLost } from "./state.ts";
import { tuneForShortRun } from "./v8-flags.ts";

export const check: RunCommand = async ([file = "."], flags) => {
  const summaryFile = textFlag(flags, "summary-file");
  if (!summaryFile) throw new InputError("check needs --summary-file.");
  const choice = modelChoice(flags);
  if (choice && !flags.judge) throw new InputError("--summarizer goes with --judge.");
  const summary = await engine.readUtf8(summaryFile);
  const { session } = await openSession(await locateSession(file));
  warnOfReading(session);
  let judgement = await engine.check(session, summary);
  if (choice) {
    const ask = () =>
      withModel(choice, flags, (asking) => askSecondOpinion({ ...asking, history: session.history, summary }));
    const objections = await ask().catch((error) => {
      throw new InputError(`The second opinion could not be had. ${explain(error)}`);
    });
    judgement = withObjections(judgement, summary, objections);
  }
  const { verdict, findings } = judgement;
  return {
    json: { verdict, findings: findingsJson(findings) },
    lines: [verdictLine(judgement), ...findingLines(findings)],
    failed: isObjectionable(judgement),
  };
};

export const audit: RunCommand = async ([file = "."]) => {
  tuneForShortRun();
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
