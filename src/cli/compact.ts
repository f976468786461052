import { computePayback, describePayback } from "../core/cost/payback.ts";
import { InputError } from "../core/errors.ts";
import { explain } from "../core/explain-error.ts";
import { formatTokens, oneLine, percent, plural } from "../core/format.ts";
import { type Finding, isDoubt } from "../core/gate/judgement.ts";
import { describeOpinion } from "../core/gate/second-opinion.ts";
import { breakDownContext, groupByKind } from "../core/session/breakdown.ts";
import { foldsSomething } from "../core/session/cut.ts";
import { calibrate, measure } from "../core/session/gauge.ts";
import {
  type Attempt,
  briefText,
  type CutPlan,
  chooseLines,
  describeProposal,
  dropDoubts,
  type Proposal,
  planUsualCut,
  propose,
  proposeByModel,
  proposeFromFile,
  readSessionBrief,
  readUtf8,
  requestOpinion,
  strikeOut,
  tokensAfter,
  toStored,
  withSecondOpinion,
} from "../engine/compact.ts";
import { type Approval, BY_GATE, commit, openMended, type SubmitOptions } from "../engine/deliver.ts";
import { locateSession, type Opened, openSession, readPricing } from "../engine/status.ts";
import { type Output, type RunCommand, settingsFrom, warn, warnOfReading } from "./command.ts";
import { findingLines, findingsJson, isObjectionable, verdictLine } from "./findings.ts";
import { modelChoice, modelFailure, withModel } from "./model.ts";
import type { Flags } from "./options.ts";
import { resultLines, writing } from "./queue.ts";
import { warnIfLost } from "./state.ts";

/** Checks every option first, so that bad usage is reported whether or not there is something to fold. */
async function chooseAuthor(flags: Flags, file: string): Promise<(plan: CutPlan) => Promise<Attempt>> {
  const choice = modelChoice(flags);
  const { summaryFile, brief: briefName } = flags;
  const prose = summaryFile === undefined ? undefined : await readUtf8(summaryFile);
  const brief = await (briefName ? briefText(briefName) : choice ? readSessionBrief(file) : "");
  const options = { focus: flags.focus, maxSummaryTokens: settingsFrom(flags).maxSummaryTokens };
  const idle = choice
    ? []
    : Object.entries({ brief: flags.brief, "model-window": flags.modelWindow, timeout: flags.timeout });
  for (const [name] of idle.filter(([, value]) => value))
    warn(`--${name} has no effect without --summarizer openai or claude.`);

  async function write(plan: CutPlan): Promise<Attempt> {
    if (prose !== undefined) return { outcome: "summary", proposal: proposeFromFile(plan, prose, options) };
    if (!choice) return { outcome: "summary", proposal: propose(plan, options) };
    const more = { brief, author: choice.model ?? choice.kind, onProgress: process.stderr.isTTY ? warn : undefined };
    return withModel(choice, flags, (asking) => proposeByModel(plan, { ...options, ...asking, ...more }));
  }
  return async (plan) => {
    const attempt = await write(plan);
    if (attempt.outcome !== "summary" || !choice || !flags.judge) return attempt;
    const { proposal } = attempt;
    return withModel(choice, flags, (asking) => requestOpinion(proposal, asking)).then(
      (opinion) => {
        if (opinion.unverified.length) warn(describeOpinion(opinion, "The model") ?? "");
        return { outcome: "summary", proposal: withSecondOpinion(proposal, opinion.objections) };
      },
      (error) => ({ outcome: "cancel", reason: explain(error) }),
    );
  };
}

export const compact: RunCommand = async ([given = "."], flags) => {
  if (flags.force && !flags.commit) throw new InputError("--force goes with --commit.");
  const settings = settingsFrom(flags);
  const file = await locateSession(given);
  const author = await chooseAuthor(flags, file);
  const seen = flags.commit ? await openMended(file) : undefined;
  const opened = seen ?? (await openSession(file));
  await warnIfLost(file);
  warnOfReading(opened.session);

  const plan = await planUsualCut(opened, settings);
  if (!plan) {
    const more = foldsSomething(opened.session.context, Infinity) && settings.keepTurns > 0;
    const advice = more ? " A lower --keep-turns or --keep-tokens keeps less." : "";
    return unchanged(opened, `Nothing to compact: no new message lies before the turns that are kept.${advice}`);
  }
  const attempt = await author(plan);
  if (attempt.outcome === "summary")
    return conclude(strikeOut(chooseLines(attempt.proposal, flags), flags.strike), flags, { seen });

  const findings = [modelFailure(attempt.reason), ...(attempt.judgement?.findings ?? [])];
  const { json, lines } = unchanged(opened, "The history is kept. Without --summarizer you get the offline summary.");
  return {
    json: { ...json, outcome: "kept", verdict: "fail", findings: findingsJson(findings), reason: attempt.reason },
    lines: [...findingLines(findings), ...lines],
    failed: true,
  };
};

function unchanged({ agent, session }: Opened, reason: string) {
  const { tokens } = measure(session, calibrate(session, agent.usualPrefix));
  const json = { outcome: "nothing-to-do", verdict: null, summary: null, findings: [], reason };
  return {
    json: { ...json, tokensBefore: tokens, tokensAfter: tokens, cutLine: null, paybackRequests: null },
    lines: [reason],
  };
}

/** What fills the context, and where the cut falls. */
function describePlan({ session: { context }, cut, calibration, tokensBefore }: CutPlan): string[] {
  const shares = groupByKind(breakDownContext(context, calibration, tokensBefore));
  const parts = shares.map(({ label, tokens }) => `${label.toLowerCase()} ${formatTokens(tokens)}`);
  const first = context[cut];
  const where = first?.typed ? `at your “${oneLine(first.typed, 60)}”` : "between two steps";
  const kept = `the last ${plural(context.length - cut, "message")} stay word for word`;
  return [
    `Context: ${parts.join(", ")}`,
    first ? `Cut: before line ${first.line}, ${where}; ${kept}` : "Cut: at the end, so everything is folded",
  ];
}

const suggestRemedies = (findings: Finding[]) => [
  findings.some(({ factId }) => factId) ? "A larger --max-summary-tokens keeps more." : undefined,
  findings.some((each) => isDoubt(each) && each.drop) ? "--drop-doubts leaves the doubted sentences out." : undefined,
];

function explainHowToCommit({ plan, judgement }: Proposal): string {
  if (plan.session.readOnly) return plan.session.readOnly;
  if (!judgement.committable) return "This summary cannot be committed, even with --force.";
  return judgement.verdict === "pass" ? "--commit commits it." : "--commit --force commits it all the same.";
}

/** Commits the proposal if the flags say so, and reports it. */
async function conclude(given: Proposal, flags: Flags, options: SubmitOptions): Promise<Output> {
  const { proposal, dropped } = flags.dropDoubts ? dropDoubts(given) : { proposal: given, dropped: undefined };
  const { plan, summary, judgement } = proposal;
  const { verdict, findings } = judgement;
  const { session, cut, calibration } = plan;
  const [before, after] = [plan.tokensBefore, tokensAfter(plan, summary)];
  const change = after <= before ? `−${percent(before - after, before)}%` : "larger";
  const payback = computePayback(readPricing(session), before, after, calibration.prefix);

  const approval: Approval = flags.force ? { by: "person", verdict } : BY_GATE;
  const result = flags.commit
    ? await writing(session.file, () => commit(toStored(proposal), approval, options))
    : undefined;
  const needsApproval = result?.outcome === "kept" && verdict !== "pass" && !flags.force;
  return {
    json: {
      outcome: result?.outcome ?? "proposed",
      verdict,
      summary,
      findings: findingsJson(findings),
      tokensBefore: before,
      tokensAfter: after,
      cutLine: session.context[cut]?.line ?? null,
      paybackRequests: payback.requests,
      dropped,
      reason: result?.reason,
    },
    lines: [
      `${summary}\n`,
      ...describePlan(plan),
      `${plural(cut, "message")} folded: ${formatTokens(before)} → ${formatTokens(after)} tokens (${change})`,
      describePayback(payback),
      describeProposal(proposal),
      ...(dropped ?? []).map((sentence) => `Dropped, for lack of support: ${sentence}`),
      verdictLine(judgement),
      ...findingLines(findings),
      ...(result?.outcome === "committed" ? [] : suggestRemedies(findings)),
      ...(result ? resultLines(plan, session.file, result) : [`Nothing was written. ${explainHowToCommit(proposal)}`]),
      needsApproval ? explainHowToCommit(proposal) : undefined,
    ],
    failed: isObjectionable(judgement) || result?.outcome === "kept",
  };
}
