import { unwrapSummary } from "../../agents/index.ts";
import type { Opened } from "../../agents/open.ts";
import { sentencesBeyond } from "../../core/facts/additions.ts";
import type { Judgement } from "../../core/gate/judgement.ts";
import { cutPoints, findCut, foldsSomething } from "../../core/session/cut.ts";
import { calibrate } from "../../core/session/gauge.ts";
import { compactionInForce } from "../../core/session/transcript.ts";
import { SUMMARY_CLOSE, SUMMARY_OPEN } from "../../core/session/wrapper.ts";
import { askWithRetry } from "../../core/summarize/ask-with-retry.ts";
import type { Model } from "../../core/summarize/model.ts";
import { layoutOf } from "../../core/summary/layout.ts";
import type { Settings } from "../preferences/settings.ts";
import { type Draft, type DraftOptions, draftSummary } from "./checked-summary.ts";
import { type CutPlan, planCut } from "./cut-plan.ts";

/** A cut, a summary and its verdict, tied to the state of the session that they were made from. */
export interface Proposal extends Draft {
  plan: CutPlan;
  /** The summary as it was generated, before the person's edits. */
  generated: string;
  /** The prose, unless the offline summariser wrote it. */
  prose?: string;
}

/** The plan at the usual cut, or `undefined` if no new message lies before it. */
export async function planUsualCut(opened: Opened, settings: Settings, notes?: string[]): Promise<CutPlan | undefined> {
  const { agent, session } = opened;
  const cut = findCut(session.context, settings, calibrate(session, agent.usualPrefix).scale);
  return foldsSomething(session.context, cut) ? planCut(opened, cut, false, notes) : undefined;
}

/** Proposes the given prose, or else the offline summariser's, with the computed record. */
export function propose(plan: CutPlan, options: Omit<DraftOptions, "footer">): Proposal {
  const { file } = plan.session;
  const footer = plan.agent.rewrites
    ? `The full history is kept: search it with \`foldcheck recall\` on ${file}`
    : `The full history is in ${file}`;
  const draft = draftSummary(plan, { ...options, footer: file ? footer : undefined });
  return { ...draft, plan, generated: draft.summary, prose: options.prose };
}

export const edited = (proposal: Proposal, summary: string): Proposal => ({
  ...proposal,
  summary,
  judgement: proposal.plan.judge(summary),
});

const WRAPPED = new RegExp(`^${SUMMARY_OPEN}(.*)${SUMMARY_CLOSE}$`, "s");

/**
 * Proposes a text that the person gave: a whole summary of ours that they edited, or prose. Either way, what they
 * added counts as their edit, since no later fold could find it in the history.
 */
export function proposeWritten(plan: CutPlan, text: string, options: Omit<DraftOptions, "footer" | "prose">): Proposal {
  const inside = WRAPPED.exec(text.trim())?.[1];
  const isWhole = inside && !inside.includes(SUMMARY_CLOSE) && layoutOf(text).sections.length;
  if (isWhole) return edited(propose(plan, options), text.trim());
  const prose = inside ?? text;
  const proposal = propose(plan, { ...options, prose });
  const added = sentencesBeyond(plan.material.history, prose);
  return { ...proposal, generated: added.reduce((rest, sentence) => rest.replace(sentence, ""), proposal.summary) };
}

export interface ModelOptions extends Pick<DraftOptions, "focus" | "maxSummaryTokens"> {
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

/** Runs the ladder on the context before the cut. */
export async function proposeByModel(plan: CutPlan, { maxSummaryTokens, ...options }: ModelOptions): Promise<Attempt> {
  const withProse = (prose: string) => propose(plan, { prose, maxSummaryTokens });
  const context = plan.session.context.slice(0, plan.cut).filter((entry) => !entry.isPrefix);
  const result = await askWithRetry({ ...options, context, judge: (prose) => withProse(prose).judgement });
  return result.outcome === "summary" ? { outcome: "summary", proposal: withProse(result.prose) } : result;
}

/** Replaces the summary in force by one with the facts that it lost. Its prose stays if it is sound. */
export async function proposeRepair(opened: Opened, { maxSummaryTokens }: Settings): Promise<Proposal | undefined> {
  const { context } = opened.session;
  const compaction = compactionInForce(opened.session);
  if (!compaction) return undefined;
  const summaryAt = context.findLastIndex((entry) => entry.isSummary);
  const cut = cutPoints(context).find((point) => point > summaryAt) ?? context.length;
  const plan = await planCut(opened, cut, true);
  const prose = compaction.by === "agent" ? unwrapSummary(compaction.summary ?? "") : "";
  const mended = propose(plan, { prose, maxSummaryTokens });
  return mended.judgement.verdict === "fail" ? propose(plan, { maxSummaryTokens }) : mended;
}
