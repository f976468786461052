import { InputError } from "../core/errors.ts";
import { formatTokens, percent, plural } from "../core/format.ts";
import { foldsSomething } from "../core/session/cut.ts";
import { calibrate, measure } from "../core/session/gauge.ts";
import {
  type Approval,
  type Attempt,
  BY_GATE,
  briefText,
  type CutPlan,
  commit,
  type ModelChoice,
  modelFor,
  openMended,
  type Proposal,
  planUsualCut,
  propose,
  proposeByModel,
  proposeFromFile,
  readSessionBrief,
  readUtf8,
  tokensAfter,
  toStored,
} from "../engine/compact.ts";
import { type Opened, openSession, resolveAddress } from "../engine/status.ts";
import {
  type Flags,
  findingLines,
  findingsJson,
  numberFlag,
  type Output,
  type RunCommand,
  settingsFrom,
  textFlag,
  warn,
  warnOfBroken,
} from "./command.ts";
import { resultLines, writing } from "./queue.ts";
import { warnIfLost } from "./state.ts";

function modelChoice(flags: Flags): ModelChoice | undefined {
  const kind = textFlag(flags, "summarizer") ?? "offline";
  const [model, baseUrl] = [textFlag(flags, "model"), textFlag(flags, "base-url")];
  if (kind !== "offline" && flags["summary-file"])
    throw new InputError("Give --summary-file or --summarizer, not both.");
  if (kind === "claude") return { kind, model };
  if (kind === "offline") {
    if (model || baseUrl) throw new InputError("--model and --base-url need --summarizer openai or claude.");
    return undefined;
  }
  if (kind !== "openai") throw new InputError(`--summarizer takes offline, openai or claude, not "${kind}".`);
  if (!model) throw new InputError("--summarizer openai needs --model.");
  if (baseUrl !== undefined && !(/^https?:\/\//.test(baseUrl) && URL.canParse(baseUrl))) {
    throw new InputError(`--base-url takes an address that starts with http:// or https://, not "${baseUrl}".`);
  }
  const window = numberFlag(flags, "model-window", 1);
  return { kind, model, window, baseUrl: baseUrl ?? "https://api.openai.com/v1", apiKey: process.env.OPENAI_API_KEY };
}

/** Checks every option first, so that bad usage is reported whether or not there is something to fold. */
async function authorFrom(flags: Flags, file: string): Promise<(plan: CutPlan) => Promise<Attempt>> {
  const choice = modelChoice(flags);
  const [summaryFile, briefName] = [textFlag(flags, "summary-file"), textFlag(flags, "brief")];
  const prose = summaryFile === undefined ? undefined : await readUtf8(summaryFile);
  const brief = await (briefName ? briefText(briefName) : choice ? readSessionBrief(file) : "");
  const options = { focus: textFlag(flags, "focus"), maxSummaryTokens: settingsFrom(flags).maxSummaryTokens };
  const seconds = numberFlag(flags, "timeout", 1);
  if (!choice) {
    const idle = ["brief", "model-window", "timeout"].filter((name) => flags[name]);
    for (const name of idle) warn(`--${name} has no effect without --summarizer openai or claude.`);
    return async (plan) => ({
      outcome: "summary",
      proposal: prose === undefined ? propose(plan, options) : proposeFromFile(plan, prose, options),
    });
  }
  return async (plan) => {
    const interrupt = new AbortController();
    const abort = () => interrupt.abort();
    process.once("SIGINT", abort);
    return proposeByModel(plan, {
      ...options,
      brief,
      author: choice.model ?? choice.kind,
      model: await modelFor(choice),
      signal: interrupt.signal,
      timeLimitMs: seconds && seconds * 1000,
      onProgress: process.stderr.isTTY ? warn : undefined,
    }).finally(() => process.off("SIGINT", abort));
  };
}

export const compact: RunCommand = async ([given = ""], flags) => {
  if (flags.force && !flags.commit) throw new InputError("--force goes with --commit.");
  const settings = settingsFrom(flags);
  const file = await resolveAddress(given);
  const author = await authorFrom(flags, file);
  const opened = await (flags.commit ? openMended : openSession)(file);
  await warnIfLost(file);
  warnOfBroken(opened.session.broken);

  const plan = await planUsualCut(opened, settings);
  if (!plan) {
    const more = foldsSomething(opened.session.context, Infinity) && settings.keepTurns > 0;
    const advice = more ? " A lower --keep-turns or --keep-tokens keeps less." : "";
    return unchanged(opened, `Nothing to compact: no new message lies before the turns that are kept.${advice}`);
  }
  const attempt = await author(plan);
  if (attempt.outcome === "summary") return decide(attempt.proposal, flags);

  const failure = { check: "summarizer", severity: "error" as const, message: attempt.reason };
  const findings = [failure, ...(attempt.judgement?.findings ?? [])];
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
  return { json: { ...json, tokensBefore: tokens, tokensAfter: tokens }, lines: [reason] };
}

function wayToCommit({ plan, judgement }: Proposal): string {
  if (plan.session.readOnly) return plan.session.readOnly;
  if (!judgement.committable) return "This summary cannot be committed, even with --force.";
  return judgement.verdict === "pass" ? "--commit commits it." : "--commit --force commits it all the same.";
}

async function decide(proposal: Proposal, flags: Flags): Promise<Output> {
  const { plan, summary, judgement } = proposal;
  const { verdict, findings } = judgement;
  const [before, after] = [plan.tokensBefore, tokensAfter(plan, summary)];
  const approval: Approval = flags.force ? { by: "person", verdict } : BY_GATE;
  const write = () => writing(plan.session.file, () => commit(toStored(proposal), approval));
  const result = flags.commit ? await write() : undefined;
  const change = after <= before ? `−${percent(before - after, before)}%` : "larger";
  return {
    json: {
      outcome: result?.outcome ?? "proposed",
      verdict,
      summary,
      findings: findingsJson(findings),
      tokensBefore: before,
      tokensAfter: after,
      reason: result?.reason,
    },
    lines: [
      `${summary}\n`,
      `${plural(plan.cut, "message")} folded: ${formatTokens(before)} → ${formatTokens(after)} tokens (${change})`,
      `Verdict: ${verdict}`,
      ...findingLines(findings),
      verdict === "lossy" && result?.outcome !== "committed" ? "A larger --max-summary-tokens keeps more." : undefined,
      ...(result ? await resultLines(plan, result) : [`Nothing was written. ${wayToCommit(proposal)}`]),
      result?.outcome === "kept" && verdict !== "pass" && !flags.force ? wayToCommit(proposal) : undefined,
    ],
    failed: verdict === "fail" || result?.outcome === "kept",
  };
}
