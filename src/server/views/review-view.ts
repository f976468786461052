// Turns a review, or a past compaction, into what the inspector shows.
import { InputError } from "../../core/errors.ts";
import { compactionInForce } from "../../core/session/transcript.ts";
import { type CutPlan, currentPhase, finalOutcome, nextStep, type Review, readPins } from "../../engine/compact.ts";
import { type Opened, openSession, readCapacity, type Settings } from "../../engine/status.ts";
import type { Conclusion, Target, View } from "../../protocol/view.ts";
import { describeOutcome, isQueued } from "../../protocol/wording.ts";
import { compareAudit, compareProposal, layOutProposal, type RowLayout } from "./comparison.ts";
import { headingOf } from "./labels.ts";
import type { Rows } from "./rows.ts";

export interface ViewWithRows {
  view: View;
  rows?: Rows;
}

/** The rows and the window stay the same while a summary is edited. */
const layouts = new WeakMap<CutPlan, RowLayout & { window: number }>();

export async function showReview(review: Review, settings: Settings): Promise<ViewWithRows> {
  const { file, state, snapshot, generation } = review;
  const phase = currentPhase(state);
  if (!snapshot) return { view: { target: { file }, title: "", agentName: "", warnings: [], phase } };
  const { opened, proposal, remark } = snapshot;
  const view = { target: { file }, ...headingOf(opened), phase };
  const done = proposal ? undefined : await conclude(review, opened);
  if (done) return { view: { ...view, done, notice: remark } };

  const { outcome, job } = state;
  const isNews = outcome && !["written", "confirmed", "undone", "answered", "undo-cancelled"].includes(outcome.type);
  const happened = isNews ? describeOutcome(outcome, view.agentName) : job?.returned;
  const purpose = proposal?.plan.isRepair && "Accept replaces the summary in force by this one. Later turns are kept.";
  const isBack = proposal && phase === "draft" && ["timed-out", "aborted", "cancelled"].includes(outcome?.type ?? "");
  const offer = isBack && "Your draft is kept, and you can still accept it.";
  const notice = [review.problem, happened, offer, remark, purpose].filter(Boolean).join(" ") || undefined;
  if (!proposal) return { view: { ...view, notice } };

  const { plan } = proposal;
  const layout = layouts.get(plan) ?? {
    ...layOutProposal(plan, phase !== "awaited"),
    window: (await readCapacity(opened, settings)).window,
  };
  layouts.set(plan, layout);
  const comparison = compareProposal(proposal, layout, layout.window);
  const deadline = state.handoff?.deadline;
  return { rows: layout.rows, view: { ...view, notice, busy: generation?.progress, deadline, comparison } };
}

async function conclude({ state }: Review, opened: Opened): Promise<Conclusion | undefined> {
  const phase = currentPhase(state);
  const { name } = opened.agent;
  const outcome = phase === "idle" || phase === "written" ? finalOutcome(state, opened) : undefined;
  const { tokensBefore, tokensAfter } = state.handoff?.fold ?? state.job?.fold ?? outcome ?? {};
  const saving = { tokensBefore, tokensAfter };
  if (isQueued(phase)) return { outcome: "queued", ...saving, ...(await nextStep(opened, "queued")) };
  if (state.handoff?.answer || outcome?.type === "answered") {
    return { outcome: "handed-over", ...saving, advice: `${name} carries on with it.` };
  }
  if (!outcome) return undefined;
  if (outcome.type === "undo-cancelled") return { outcome: outcome.type, advice: "The compaction stays in force." };
  if (outcome.type === "undone") return { outcome: "undone", ...(await nextStep(opened, "undone")) };
  const next =
    outcome.type === "confirmed" ? { advice: describeOutcome(outcome, name) } : await nextStep(opened, "committed");
  return { outcome: "committed", ...saving, compaction: outcome.compaction, ...next };
}

export async function showAudit(target: Target, settings: Settings): Promise<ViewWithRows> {
  const opened = await openSession(target.file);
  const { session } = opened;
  const compaction = session.compactions.find(({ id }) => id === target.compaction);
  if (!compaction) throw new InputError("That compaction is no longer in the session.");
  const { window } = await readCapacity(opened, settings);
  const { rows, comparison } = compareAudit(opened, compaction, await readPins(session), window);
  const canUndo = !session.readOnly || (session.readOnly === session.unknownShape && !!compaction.mark);
  const inForce = compaction === compactionInForce(session);
  const notice = compaction.undone ? "This compaction has been undone." : undefined;
  return { rows, view: { target, ...headingOf(opened), inForce, canUndo, notice, comparison } };
}
