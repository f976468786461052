// What becomes of a compaction that the agent started itself.
import { plural } from "../../core/format.ts";
import type { Judgement } from "../../core/gate/judgement.ts";
import type { CutPlan } from "../propose/cut-plan.ts";
import { type Proposal, propose } from "../propose/proposal.ts";
import { askForReview } from "./agent-review.ts";

/** `notice` is for the person. */
export type Decision =
  { outcome: "fold"; proposal: Proposal; notice: string } | { outcome: "keep" | "stand-aside"; notice: string };

interface Situation {
  plan: CutPlan;
  /** The model's summary with our record, or why there is none. */
  attempt: Proposal | string;
  /** The agent cannot go on unless something is folded. */
  isFull: boolean;
  signal: AbortSignal;
}

export const keep = (reason: string): Decision => ({ outcome: "keep", notice: `The history is kept. ${reason}` });

export const standAside = (reason: string): Decision => ({
  outcome: "stand-aside",
  notice: `This compaction is not checked; \`foldcheck audit\` grades it afterwards. ${reason}`,
});

export async function decide({ plan, attempt, isFull, signal }: Situation): Promise<Decision> {
  const written = typeof attempt === "string" ? undefined : attempt;
  const fault = typeof attempt === "string" ? attempt : faultIn(attempt.judgement);
  const offline = isFull && fault ? propose(plan, {}) : undefined;
  const proposal = offline && (!written || offline.judgement.verdict === "pass") ? offline : written;

  const review = proposal && (await askForReview(proposal, signal));
  if (signal.aborted) return keep("The compaction was cancelled.");
  if (review?.outcome === "discarded") return keep("You discarded the summary.");
  if (review?.outcome === "accepted") {
    return { outcome: "fold", proposal: review.proposal, notice: "Compacted with the summary that you accepted." };
  }
  if (proposal?.judgement.verdict === "pass") {
    const notice = fault ? `The context was full, so the offline summary was used. ${fault}` : "The summary passed.";
    return { outcome: "fold", proposal, notice };
  }
  return isFull
    ? standAside(`The context is full, and no summary passed. ${fault}`)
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
