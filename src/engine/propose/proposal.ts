// Makes proposals: with computed prose, from a summary file, by a model, or as a repair.
import { unwrapSummary } from "../../agents/index.ts";
import type { Opened } from "../../agents/open.ts";
import type { Judgement } from "../../core/gate/judgement.ts";
import { withObjections } from "../../core/gate/second-opinion.ts";
import { layoutOf } from "../../core/record/layout.ts";
import { compactionInForce } from "../../core/session/transcript.ts";
import { SUMMARY_CLOSE, SUMMARY_OPEN } from "../../core/session/wrapper.ts";
import { askWithRetry } from "../../core/summarize/ask-with-retry.ts";
import type { Model } from "../../core/summarize/model.ts";
import type { Item } from "../../core/summary/item.ts";
import type { Config } from "../config.ts";
import { type CheckedSummary, draftSummary } from "./checked-summary.ts";
import { type CutPlan, listShown, planRepair } from "./cut-plan.ts";
import { inferEdits } from "./infer-edits.ts";
import { joinEdits, listChoices, type Origin, pickOrigin } from "./proposal-schema.ts";
import { judgeWithAdditions } from "./whole-summary.ts";

/** A cut, a summary and its verdict, tied to the state of the session that they were made from. */
export interface Proposal extends CheckedSummary, Origin {
  plan: CutPlan;
  /** What became of each message. Absent unless the summary has just been rendered. */
  items?: Item[];
  /** Set for a whole summary that was edited elsewhere: the sentences in it that we did not generate. */
  added?: string[];
}

export type ProposalOptions = Partial<Origin>;

/** Proposes the given prose, or else a computed opening, with the computed record and the person's edits. */
export function propose(plan: CutPlan, options: ProposalOptions): Proposal {
  const origin = pickOrigin(options);
  const edits = { ...origin.edits, kept: listChoices(origin.edits, plan.earlierEdits).kept };
  const drafted = draftSummary(plan, { ...origin, edits, footer: plan.footer });
  const judgement = withObjections(drafted.judgement, drafted.summary, origin.objections ?? []);
  return { ...origin, ...drafted, plan, judgement };
}

export const judgeSummary = ({ plan, summary, added, objections = [] }: Omit<Proposal, "judgement">): Judgement =>
  withObjections(judgeWithAdditions(plan.judge, summary, added), summary, objections);

/** Takes a whole text in place of the proposal's. Its differences become edits, for later folds to carry on. */
export function edited(proposal: Proposal, given: string): Proposal {
  const { plan } = proposal;
  const summary = plan.mask?.(given) ?? given;
  if (summary === proposal.summary) return proposal;
  const { added, ...changes } = inferEdits(proposal, plan.material, summary);
  const text = { ...pickOrigin(proposal), plan, summary, added };
  const judgement = judgeSummary(text);
  const lost = new Set(proposal.judgement.findings.map(({ factId }) => factId));
  const kept = judgement.facts.flatMap(({ fact, status }) => (status === "quoted" && lost.has(fact.id) ? fact.id : []));
  return { ...text, judgement, edits: joinEdits(proposal.edits, { ...changes, kept, released: [] }) };
}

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
  /** What the person has struck out of the draft. */
  struck?: string[];
  signal?: AbortSignal;
  timeLimitMs?: number;
  onProgress?(message: string): void;
}

export type Attempt =
  | { outcome: "summary"; proposal: Proposal }
  | { outcome: "stand-aside" | "cancel"; reason: string; judgement?: Judgement };

/** Asks a model for the prose, from the context before the cut. */
export async function proposeByModel(plan: CutPlan, given: ModelOptions): Promise<Attempt> {
  const { author, maxSummaryTokens, struck, ...options } = given;
  const withProse = (prose: string) => propose(plan, { prose, author, focus: options.focus, maxSummaryTokens });
  const [context, { history }] = [listShown(plan, struck), plan.session];
  const result = await askWithRetry({ ...options, context, history, judge: (prose) => withProse(prose).judgement });
  return result.outcome === "summary" ? { outcome: "summary", proposal: withProse(result.prose) } : result;
}

/** Replaces the summary in force by one with the facts that it lost. Its prose stays if it is sound. */
export async function proposeRepair(opened: Opened, config: Config): Promise<Proposal | undefined> {
  const { maxSummaryTokens } = config;
  const plan = await planRepair(opened, undefined, config);
  const compaction = compactionInForce(opened.session);
  if (!plan || !compaction) return undefined;
  const prose = compaction.by === "agent" ? unwrapSummary(compaction.summary ?? "") : "";
  const mended = propose(plan, { prose, author: opened.agent.name, maxSummaryTokens });
  return mended.judgement.verdict === "fail" ? propose(plan, { maxSummaryTokens }) : mended;
}
