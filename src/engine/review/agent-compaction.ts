// What becomes of a compaction that the agent started itself.
import { randomUUID } from "node:crypto";
import type { Fold } from "../../agents/agent.ts";
import { plural } from "../../core/format.ts";
import type { Judgement } from "../../core/gate/judgement.ts";
import { buildFold, findObstacle } from "../commit/build-fold.ts";
import { logError } from "../connect/companion-log.ts";
import { type Approval, BY_GATE } from "../lifecycle/approval.ts";
import type { LifecycleEvent } from "../lifecycle/state-machine.ts";
import { sendEvent } from "../lifecycle/update.ts";
import type { CutPlan } from "../propose/cut-plan.ts";
import { type Proposal, propose } from "../propose/proposal.ts";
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

async function foldWith(proposal: Proposal, approval: Approval, notice: string): Promise<Decision> {
  const fold = buildFold(proposal, randomUUID(), approval);
  await record(proposal.plan.session.file, { type: "dismiss", types: ["unchecked"] });
  return { outcome: "fold", fold, isFallback: proposal.prose === undefined, notice };
}

export async function decide({ plan, attempt, isFull, signal }: Situation): Promise<Decision> {
  const passes = ({ judgement }: Proposal) => !findObstacle(judgement, BY_GATE);
  const written = typeof attempt === "string" ? undefined : attempt;
  const fault = typeof attempt === "string" ? attempt : faultIn(attempt.judgement);
  const offline = isFull && fault ? propose(plan, {}) : undefined;
  const proposal = offline && (!written || passes(offline)) ? offline : written;

  const review = proposal && (await askForReview(proposal, signal));
  if (signal.aborted) return keep("The compaction was cancelled.");
  if (review?.outcome === "discarded") return keep("You discarded the summary.");
  if (review?.outcome === "refused") return keep(review.reason);
  if (review?.outcome === "accepted") {
    return foldWith(review.proposal, review.approval, "Compacted with the summary that you accepted.");
  }
  if (review?.outcome === "unfinished" && !isFull) return keep("Your edited summary waits in VS Code.");
  if (proposal && passes(proposal)) {
    const notice = fault ? `The context was full, so the offline summary was used. ${fault}` : "The summary passed.";
    return foldWith(proposal, BY_GATE, notice);
  }
  return isFull
    ? standAside(plan.session.file, `The context is full, and no summary passed. ${fault}`)
    : keep(`${fault} For an offline summary, run "Compact session" in VS Code, or \`foldcheck compact\`.`);
}

/** Empty for a pass. */
function faultIn({ verdict, findings }: Judgement): string {
  if (verdict === "pass") return "";
  const error = findings.find(({ severity }) => severity === "error");
  if (error) return `The summary failed the check: ${error.message.replace(/(?<![.!?…])$/, ".")}`;
  const losses = findings.filter(({ severity }) => severity === "warning").length;
  return `The summary would lose ${plural(losses, "fact")} that must be kept.`;
}
