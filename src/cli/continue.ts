import { InputError } from "../core/errors.ts";
import { formatTokens, plural } from "../core/format.ts";
import { lineLabel } from "../core/record/labels.ts";
import type { MaskedSecret } from "../core/secrets/mask-history.ts";
import { tokensIn } from "../core/session/message.ts";
import { describeProposal, strikeOut } from "../engine/compact.ts";
import { commitContinuation, creatingAgents, planContinuation, proposeContinuation } from "../engine/continue.ts";
import { type Approval, BY_GATE } from "../engine/deliver.ts";
import { locateSession, openSession } from "../engine/status.ts";
import { type RunCommand, settingsFrom, warnOfReading } from "./command.ts";
import { findingLines, findingsJson, isObjectionable, verdictLine } from "./findings.ts";
import { writing } from "./queue.ts";

const LISTED_SECRETS = 10;

function describeMasked(masked: MaskedSecret[]): string[] {
  if (!masked.length) return [];
  const more = masked.length - LISTED_SECRETS;
  return [
    `Masked ${plural(masked.length, "secret")}, in this text and in all that is fetched from the source:`,
    ...masked
      .slice(0, LISTED_SECRETS)
      .map((each) => `  ${each.kind} (${each.hint}), ${each.line ? lineLabel(each) : "in a pin or a note"}`),
    ...(more > 0 ? [`  and ${more} more, which --json lists`] : []),
  ];
}

export const continueIn: RunCommand = async ([given = "."], flags) => {
  const agent = creatingAgents().find(({ id }) => id === flags.in);
  if (!agent) {
    const names = creatingAgents().map(({ id }) => id);
    throw new InputError(`--in takes ${names.join(", ")}. A new Copilot chat can be started only in VS Code.`);
  }
  const settings = settingsFrom(flags);
  const destination = { id: agent.id, dir: flags.dir };
  const source = await openSession(await locateSession(given));
  warnOfReading(source.session);
  const plan = await planContinuation(source, destination);
  const proposal = strikeOut(proposeContinuation(plan, settings, flags.focus), flags.strike);
  const { summary, judgement } = proposal;
  const { verdict, findings } = judgement;
  const approval: Approval = flags.force ? { by: "person", verdict } : BY_GATE;
  const { outcome, reason, created } = await writing(source.session.file, () =>
    commitContinuation(proposal, destination, approval),
  );
  const [file = null, resume = null] = [created?.file, created?.command];
  return {
    json: {
      outcome,
      verdict,
      agent: agent.id,
      file,
      summary,
      resume,
      findings: findingsJson(findings),
      masked: plan.masked,
      reason,
    },
    lines: [
      describeProposal(proposal),
      ...describeMasked(plan.masked),
      verdictLine(judgement),
      ...findingLines(findings),
      created
        ? `A new session of ${agent.name} starts with ${formatTokens(tokensIn(summary))} tokens. Resume it in ${created.cwd}:\n  ${resume}`
        : `Nothing was written. ${reason}${verdict !== "pass" && !flags.force ? " --force approves it." : ""}`,
    ],
    failed: !created || isObjectionable(judgement),
  };
};
