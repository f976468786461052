// The only way from a proposal to the fold that an agent's writer takes, so no write can leave out its approval.
import type { Fold } from "../../agents/agent.ts";
import type { Judgement } from "../../core/gate/judgement.ts";
import { type Approval, isApproved } from "../lifecycle/approval.ts";
import { tokensAfter } from "../propose/cut-plan.ts";
import { editsToCarry } from "../propose/edits.ts";
import type { Proposal } from "../propose/proposal.ts";
import { Refusal } from "./result.ts";

/** Why a summary with this judgement may not be written, if it may not. */
export function findObstacle({ committable, findings, verdict }: Judgement, approval: Approval): string | undefined {
  if (!committable) {
    const error = findings.find(({ severity }) => severity === "error");
    return `This summary cannot be committed, even with approval. ${error?.message ?? ""}`.trim();
  }
  if (isApproved(verdict, approval)) return undefined;
  return `The verdict has changed from ${approval.by === "person" ? approval.verdict : "pass"} to ${verdict}.`;
}

export function buildFold(proposal: Proposal, id: string, approval: Approval): Fold {
  const { plan, summary, judgement } = proposal;
  const obstacle = findObstacle(judgement, approval);
  if (obstacle) throw new Refusal(obstacle);
  const mark = { v: 1, id, tokens: tokensAfter(plan, summary), ...editsToCarry(proposal) };
  return { cut: plan.cut, summary, mark, tokensBefore: plan.tokensBefore };
}
