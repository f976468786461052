// Turns a review, or a past compaction, into what the inspector shows.
import { InputError } from "../../core/errors.ts";
import { calibrate, measure } from "../../core/session/gauge.ts";
import { compactionInForce } from "../../core/session/transcript.ts";
import { type BaseReview, type CutPlan, finalOutcome, readPins } from "../../engine/compact.ts";
import type { Config } from "../../engine/config.ts";
import { agentOf, ContinuationReview } from "../../engine/continue.ts";
import { nextStep } from "../../engine/deliver.ts";
import { currentPhase } from "../../engine/session-state.ts";
import { type Opened, type Outcome, openSession, readCapacity } from "../../engine/status.ts";
import type { Conclusion, PartView, Target, View } from "../../protocol/view.ts";
import { describeOutcome, isQueued } from "../../protocol/wording.ts";
import { listParts } from "./breakdown.ts";
import { compareAudit, compareProposal, layOutProposal, type RowLayout } from "./comparison.ts";
import { buildHeading } from "./labels.ts";
import type { Rows } from "./rows.ts";

export interface ViewWithRows {
  view: View;
  rows?: Rows;
}

/** The rows and the window stay the same while a summary is edited. */
const layouts = new WeakMap<CutPlan, RowLayout & { window: number }>();

export async function showReview(review: BaseReview, config: Config): Promise<ViewWithRows> {
  const { file, state, snapshot, generation } = review;
  const phase = currentPhase(state);
  const continuation = review instanceof ContinuationReview ? review : undefined;
  const destination = continuation?.destination;
  const subject = {
    target: { file, destination },
    session: continuation?.source ?? file,
    destinationName: destination && agentOf(destination)?.name,
  };
  if (!snapshot) return { view: { ...subject, title: "", agent: "", agentName: "", warnings: [], phase } };
  const { opened, proposal, remark } = snapshot;
  const view = { ...subject, ...buildHeading(opened), phase };
  const done = proposal ? undefined : await conclude(review, opened);
  if (done) return { view: { ...view, done, notice: remark, parts: listCurrentParts(opened) } };

  const { outcome, pending } = state;
  const isNews = outcome && !["written", "confirmed", "undone", "answered", "undo-cancelled"].includes(outcome.type);
  const happened = isNews ? describeOutcome(outcome, view.agentName) : pending?.returned;
  const purpose = proposal?.plan.isRepair && "Accept replaces the summary in force by this one. Later turns are kept.";
  const isBack = proposal && phase === "draft" && ["timed-out", "aborted", "cancelled"].includes(outcome?.type ?? "");
  const offer = isBack && "Your draft is kept, and you can still accept it.";
  const notice = [review.problem, happened, offer, remark, purpose].filter(Boolean).join(" ") || undefined;
  if (!proposal) return { view: { ...view, notice, parts: listCurrentParts(opened) } };

  const { plan } = proposal;
  const layout = layouts.get(plan) ?? {
    ...layOutProposal(plan, phase !== "awaited" && !destination),
    window: (await readCapacity(opened, config)).window,
  };
  layouts.set(plan, layout);
  const comparison = compareProposal(proposal, layout, layout.window);
  // The source of a continuation is never written to.
  const readOnly = destination ? undefined : opened.session.readOnly;
  comparison.blocked = readOnly ?? comparison.blocked;
  const deadline = state.handoff?.deadline;
  return {
    rows: layout.rows,
    view: { ...view, notice, busy: generation?.progress, deadline, comparison, isReadOnly: !!readOnly },
  };
}

function listCurrentParts({ agent, session }: Opened): PartView[] {
  const calibration = calibrate(session, agent.usualPrefix);
  return listParts(session, session.context, calibration, measure(session, calibration).tokens);
}

async function conclude({ state }: BaseReview, opened: Opened): Promise<Conclusion | undefined> {
  const phase = currentPhase(state);
  const { name } = opened.agent;
  if (state.outcome?.created) return concludeContinuation(state.outcome.created);
  const outcome = finalOutcome(state, opened);
  const { tokensBefore, tokensAfter } = state.handoff?.fold ?? state.pending?.fold ?? outcome ?? {};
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

async function concludeContinuation({ agent, name, file, cwd }: NonNullable<Outcome["created"]>): Promise<Conclusion> {
  const handed = name
    ? `The text was put into a new chat of ${name}, for you to send.`
    : "The text was copied to the clipboard.";
  const advice = `${file ? `${name} lists the new session as one of its own.` : handed} This session is as it was.`;
  const created = file ? await openSession(file).catch(() => undefined) : undefined;
  const resume = created?.agent.resume(created.session) ?? undefined;
  return { outcome: "continued", createdIn: name, handTo: file ? undefined : agent, advice, resume, cwd };
}

export async function showAudit(target: Target, config: Config): Promise<ViewWithRows> {
  const opened = await openSession(target.file);
  const { session } = opened;
  const compaction = session.compactions.find(({ id }) => id === target.compaction);
  if (!compaction) throw new InputError("That compaction is no longer in the session.");
  const { window } = await readCapacity(opened, config);
  const { rows, comparison } = compareAudit(opened, compaction, await readPins(session), window);
  const canUndo = !session.readOnly || (session.readOnly === session.unknownShape && !!compaction.mark);
  const inForce = compaction === compactionInForce(session);
  const notice = compaction.undone ? "This compaction has been undone." : undefined;
  return {
    rows,
    view: { target, session: target.file, ...buildHeading(opened), inForce, canUndo, notice, comparison },
  };
}
