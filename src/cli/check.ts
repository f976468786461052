import { InputError } from "../core/errors.ts";
import { explain } from "../core/explain-error.ts";
import { askForOpinion, describeOpinion, type Opinion, withObjections } from "../core/gate/second-opinion.ts";
import * as engine from "../engine/compact.ts";
import { locateSession, openSession } from "../engine/status.ts";
import { type RunCommand, warnOfReading } from "./command.ts";
import { findingLines, findingsJson, isObjectionable, verdictLine } from "./findings.ts";
import { modelChoice, withModel } from "./model.ts";

export const check: RunCommand = async ([file = "."], flags) => {
  const { summaryFile } = flags;
  if (!summaryFile) throw new InputError("check needs --summary-file.");
  const choice = modelChoice(flags);
  if (choice && !flags.judge) throw new InputError("--summarizer goes with --judge.");
  const summary = await engine.readUtf8(summaryFile);
  const { session } = await openSession(await locateSession(file));
  warnOfReading(session);
  let judgement = await engine.check(session, summary);
  let opinion: Opinion | undefined;
  if (choice) {
    const { history, context: compacted } = session;
    opinion = await withModel(choice, flags, (asking) =>
      askForOpinion({ ...asking, history, compacted, summary }),
    ).catch((error) => {
      throw new InputError(`The second opinion could not be had. ${explain(error)}`);
    });
    judgement = withObjections(judgement, summary, opinion.objections);
  }
  const { verdict, findings } = judgement;
  return {
    json: {
      verdict,
      findings: findingsJson(findings),
      unchecked: judgement.unchecked,
      unverified: opinion?.unverified,
    },
    lines: [verdictLine(judgement), ...findingLines(findings), opinion && describeOpinion(opinion, "The model")],
    failed: isObjectionable(judgement),
  };
};
