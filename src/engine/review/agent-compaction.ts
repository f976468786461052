// What becomes of a compaction that the agent started itself.
import { randomUUID } from "node:crypto";
import type { Fold } from "../../agents/agent.ts";
import { oneLine, plural } from "../../core/format.ts";
import { isDoubt, type Judgement } from "../../core/gate/judgement.ts";
import { logError } from "../connect/companion-log.ts";
import { buildFold, findObstacle } from "../deliver/build-fold.ts";
import { type Approval, BY_GATE } from "../lifecycle/approval.ts";
import { type LifecycleEvent, proposalUnderReview } from "../lifecycle/state-machine.ts";
import type { CutPlan } from "../propose/cut-plan.ts";
import { dropDoubts } from "../propose/doubts.ts";
import { type Proposal, type ProposalOptions, propose } from "../propose/proposal.ts";
import { hasEdits } from "../propose/proposal-schema.ts";
import { readState, sendEvent } from "../session-state.ts";
import { readConfig } from "../stored-config.ts";
import { findUnattendedObstacle } from "../unattended.ts";
import { askForReview } from "./agent-review.ts";

/** `notice` is for the person. `isFallback` is set if the agent's own summary was not good enough to use. */
export type Decision =
  | { outcome: "fold"; fold: Fold; isFallback: boolean; notice: string }
  | { outcome: "keep" | "stand-aside"; notice: string };

interface Situation {
  plan: CutPlan;
  /** The model's summary with our record, or why there is none. */
  attempt: Proposal | string;
  /** The agent cannot go on unless something is folded. */
  isFull: boolean;
  /** The person's budget for a summary. */
  maxSummaryTokens?: number | null;
  signal: AbortSignal;
}

export const keep = (reason: string): Decision => ({ outcome: "keep", notice: `The history is kept. ${reason}` });

/** The agent has to be answered whether or not the event can be stored. */
async function record(file: string, event: LifecycleEvent): Promise<void> {
  if (file) await sendEvent(file, event).catch((error) => logError("companion", error));
}

/** Lets the agent compact unchecked, and leaves a lasting notice of that. */
export async function standAside(file: string, reason: string): Promise<Decision> {
  await record(file, { type: "stand-aside", reason });
  const notice = `This compaction is not checked; \`foldcheck audit\` grades it afterwards. ${reason}`;
  return { outcome: "stand-aside", notice };
}

async function foldWith(proposal: Proposal, approval: Approval, notice: string, id: string = randomUUID()) {
  const fold = buildFold(proposal, id, approval);
  await record(proposal.plan.session.file, { type: "dismiss", types: ["unchecked"] });
  return { outcome: "fold" as const, fold, isFallback: proposal.prose === undefined, notice };
}

/** Edits take effect only when the person accepts them, so they are told that theirs still wait. */
async function foldUnattended(proposal: Proposal, notice: string) {
  const draft = proposalUnderReview(await readState(proposal.plan.session.file).catch(() => ({})));
  const remark =
    draft && hasEdits(draft) ? ' Your edits are not in it: they wait in VS Code, under "Compact session".' : "";
  return foldWith(proposal, BY_GATE, notice + remark);
}

const passes = ({ judgement }: Proposal) => !findObstacle(judgement, BY_GATE);

/** Why a passing summary may not be written with nobody there to ask. */
const findSessionObstacle = async ({ session }: CutPlan) =>
  findUnattendedObstacle(session, await readConfig(session.cwd));

/** The computed fold, with no model and no review. `undefined` if it does not pass, and a model has to be asked. */
export async function decideAtOnce(plan: CutPlan, options: ProposalOptions): Promise<Decision | undefined> {
  const proposal = propose(plan, options);
  if (!passes(proposal) || (await findSessionObstacle(plan))) return undefined;
  return { ...(await foldUnattended(proposal, "Compacted with the computed summary.")), isFallback: false };
}

export async function decide({ plan, attempt, isFull, maxSummaryTokens, signal }: Situation): Promise<Decision> {
  const written = typeof attempt === "string" ? undefined : attempt;
  const cleaned = written && dropDoubts(written);
  const fault = cleaned ? describeFault(cleaned.proposal.judgement) : String(attempt);
  const offline = isFull && fault ? propose(plan, { maxSummaryTokens }) : undefined;
  const proposal = offline && (!written || passes(offline)) ? offline : written;

  const { file, readOnly } = plan.session;
  const review = proposal && !readOnly ? await askForReview(proposal, signal) : undefined;
  if (signal.aborted) return keep("The compaction was cancelled.");
  if (review?.outcome === "discarded") return keep("You discarded the summary.");
  if (review?.outcome === "refused") return keep(review.reason);
  if (review?.outcome === "accepted") {
    return foldWith(review.proposal, review.approval, "Compacted with the summary that you accepted.", review.id);
  }
  if (review?.outcome === "unfinished" && !isFull) return keep("Your edited summary waits in VS Code.");
  const unattended = proposal === written ? cleaned?.proposal : proposal;
  if (unattended && passes(unattended)) {
    const notice = fault
      ? `The context was full, so the offline summary was used. ${fault}`
      : describePass(cleaned?.dropped);
    const obstacle = await findSessionObstacle(plan);
    return obstacle ? standAside(file, obstacle) : foldUnattended(unattended, notice);
  }
  return isFull
    ? standAside(file, `The context is full, and no summary passed. ${fault}`)
    : keep(`${fault} For an offline summary, run "Compact session" in VS Code, or \`foldcheck compact\`.`);
}

function describePass(dropped: string[] = []): string {
  if (!dropped.length) return "The summary passed.";
  const quoted = oneLine(dropped.map((sentence) => `"${sentence}"`).join(" "), 300);
  return `The summary passed without ${plural(dropped.length, "sentence")} that the history does not support: ${quoted}`;
}

/** Empty for a pass. */
function describeFault({ verdict, findings }: Judgement): string {
  if (verdict === "pass") return "";
  const error = findings.find(({ severity }) => severity === "error");
  if (error) return `The summary failed the check: ${error.message.replace(/(?<![.!?…])$/, ".")}`;
  const doubt = findings.find(isDoubt);
  if (doubt) return `The summary is in doubt: ${doubt.message}`;
  const losses = findings.filter(({ severity }) => severity === "warning").length;
  return `The summary would lose ${plural(losses, "fact")} that must be kept.`;
}
