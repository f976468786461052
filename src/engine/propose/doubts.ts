// Adds a model's objections to a proposal's doubts, and drops doubted sentences where nobody is there to check them.
import { askSecondOpinion, type OpinionOptions, withObjections } from "../../core/gate/second-opinion.ts";
import { withoutDoubts } from "../../core/gate/without-doubts.ts";
import type { CutPlan } from "./cut-plan.ts";
import type { Proposal } from "./proposal.ts";

export type Judge = Pick<OpinionOptions, "model" | "signal" | "timeLimitMs">;

export const askForObjections = ({ plan, summary }: Proposal, judge: Judge) =>
  askSecondOpinion({ ...judge, history: plan.session.history, summary });

/** The plan as it was before a model's objections were added to its gate. */
const plainPlans = new WeakMap<CutPlan, CutPlan>();

export const plainPlan = (plan: CutPlan): CutPlan => plainPlans.get(plan) ?? plan;

/** Makes the objections part of every later check of this proposal. */
export function withSecondOpinion(proposal: Proposal, objections = proposal.objections): Proposal {
  if (!objections) return proposal;
  const plain = plainPlan(proposal.plan);
  const plan = { ...plain, judge: (summary: string) => withObjections(plain.judge(summary), summary, objections) };
  plainPlans.set(plan, plain);
  return { ...proposal, plan, objections, judgement: plan.judge(proposal.summary) };
}

/** The shorter text counts as generated, since the person did not delete anything. */
export function dropDoubts(proposal: Proposal): { proposal: Proposal; dropped: string[] } {
  const { summary, judgement, dropped } = withoutDoubts(proposal.summary, proposal.plan.judge);
  return { proposal: dropped.length ? { ...proposal, summary, generated: summary, judgement } : proposal, dropped };
}
