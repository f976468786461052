// Makes proposals: with computed prose, from a summary file, by a model, or as a repair.
import { unwrapSummary } from "../../agents/index.ts";
import type { Opened } from "../../agents/open.ts";
import type { Judgement } from "../../core/gate/judgement.ts";
import { layoutOf } from "../../core/record/layout.ts";
import { compactionInForce } from "../../core/session/transcript.ts";
import { SUMMARY_CLOSE, SUMMARY_OPEN } from "../../core/session/wrapper.ts";
import { askWithRetry } from "../../core/summarize/ask-with-retry.ts";
import type { Model } from "../../core/summarize/model.ts";
import { isApproved } from "../lifecycle/approval.ts";
import { type Origin, pickOrigin } from "../lifecycle/records.ts";
import type { Settings } from "../preferences/settings.ts";
import { type CheckedSummary, draftSummary, type SummaryOptions } from "./checked-summary.ts";
import { type CutPlan, planRepair } from "./cut-plan.ts";
import { withoutSentences } from "./edits.ts";

/** A cut, a summary and its verdict, tied to the state of the session that they were made from. */
export interface Proposal extends CheckedSummary, Origin {
  plan: CutPlan;
  /** The summary as it was generated, before the person's edits. */
  generated: string;
}

export type ProposalOptions = Origin & Omit<SummaryOptions, "footer">;

/** Proposes the given prose, or else a computed opening, with the computed record. */
export function propose(plan: CutPlan, options: ProposalOptions): Proposal {
  const checked = withEarlierDeletions(plan, draftSummary(plan, { ...options, footer: plan.footer }));
  return { ...checked, ...pickOrigin(options), plan, generated: checked.summary };
}

/** What the person deleted from an earlier summary stays out, unless the verdict would be the worse for it. */
function withEarlierDeletions({ earlierEdits, judge }: CutPlan, whole: CheckedSummary): CheckedSummary {
  const summary = withoutSentences(whole.summary, earlierEdits.deleted);
  if (summary === whole.summary) return whole;
  const judgement = judge(summary);
  const isNoWorse = isApproved(judgement.verdict, { by: "person", verdict: whole.judgement.verdict });
  return isNoWorse ? { summary, judgement } : whole;
}

export const edited = (proposal: Proposal, summary: string): Proposal =>
  summary === proposal.summary ? proposal : { ...proposal, summary, judgement: proposal.plan.judge(summary) };

const WRAPPED = new RegExp(`^${SUMMARY_OPEN}(.*)${SUMMARY_CLOSE}$`, "s");

/** Proposes the text of a summary file: a whole summary of ours that was edited, or prose. */
export function proposeFromFile(plan: CutPlan, text: string, given: ProposalOptions): Proposal {
  const options = { ...given, author: "Summary file", isFromFile: true };
  const inside = WRAPPED.exec(text.trim())?.[1];
  const isWhole = inside && !inside.includes(SUMMARY_CLOSE) && layoutOf(text).sections.length;
  return isWhole ? edited(propose(plan, options), text.trim()) : propose(plan, { ...options, prose: inside ?? text });
}

export interface ModelOptions extends Pick<ProposalOptions, "author" | "focus" | "maxSummaryTokens"> {
  model: Model | undefined;
  /** The brief's text. */
  brief: string;
  signal?: AbortSignal;
  timeLimitMs?: number;
  onProgress?(message: string): void;
}

export type Attempt =
  | { outcome: "summary"; proposal: Proposal }
  | { outcome: "stand-aside" | "cancel"; reason: string; judgement?: Judgement };

/** Asks a model for the prose, from the context before the cut. */
export async function proposeByModel(plan: CutPlan, given: ModelOptions): Promise<Attempt> {
  const { author, maxSummaryTokens, ...options } = given;
  const withProse = (prose: string) => propose(plan, { prose, author, focus: options.focus, maxSummaryTokens });
  const context = plan.session.context.slice(0, plan.cut).filter((entry) => !entry.isPrefix);
  const result = await askWithRetry({ ...options, context, judge: (prose) => withProse(prose).judgement });
  return result.outcome === "summary" ? { outcome: "summary", proposal: withProse(result.prose) } : result;
}

/** Replaces the summary in force by one with the facts that it lost. Its prose stays if it is sound. */
export async function proposeRepair(opened: Opened, { maxSummaryTokens }: Settings): Promise<Proposal | undefined> {
  const plan = await planRepair(opened);
  const compaction = compactionInForce(opened.session);
  if (!plan || !compaction) return undefined;
  const prose = compaction.by === "agent" ? unwrapSummary(compaction.summary ?? "") : "";
  const mended = propose(plan, { prose, author: opened.agent.name, maxSummaryTokens });
  return mended.judgement.verdict === "fail" ? propose(plan, { maxSummaryTokens }) : mended;
}
