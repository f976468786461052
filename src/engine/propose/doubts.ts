// Adds a model's objections to a proposal's doubts, and drops doubted sentences where nobody is there to check them.
import { askForOpinion, type OpinionOptions } from "../../core/gate/second-opinion.ts";
import { withoutDoubts } from "../../core/gate/without-doubts.ts";
import { layoutOf } from "../../core/record/layout.ts";
import { listShown } from "./cut-plan.ts";
import { judgeSummary, type Proposal, propose } from "./proposal.ts";

export type Judge = Pick<OpinionOptions, "model" | "signal" | "timeLimitMs">;

export const requestOpinion = ({ plan, summary, edits }: Proposal, judge: Judge) =>
  askForOpinion({ ...judge, history: plan.session.history, compacted: listShown(plan, edits.struck), summary });

/** Makes the objections part of every later check of this proposal. */
export const withSecondOpinion = (proposal: Proposal, objections: Proposal["objections"]): Proposal => ({
  ...proposal,
  objections,
  judgement: judgeSummary({ ...proposal, objections }),
});

/** Takes the doubted sentences out of a model's prose, or out of a whole summary. The person's own prose stays. */
export function dropDoubts(proposal: Proposal): { proposal: Proposal; dropped: string[] } {
  const { plan, edits, added } = proposal;
  const given =
    edits.prose && !added ? propose(plan, { ...proposal, edits: { ...edits, prose: undefined } }) : proposal;
  const { summary, judgement, dropped } = withoutDoubts(given.summary, (text) =>
    judgeSummary({ ...given, summary: text }),
  );
  if (!dropped.length) return { proposal, dropped };
  if (added) {
    const prose = edits.prose?.split("\n").filter((line) => summary.includes(line));
    return { proposal: { ...proposal, summary, judgement, edits: { ...edits, prose: prose?.join("\n") } }, dropped };
  }
  const prose = layoutOf(summary).prose.map(({ start, end }) => summary.slice(start, end));
  return { proposal: propose(plan, { ...proposal, prose: prose.join("\n\n") }), dropped };
}
