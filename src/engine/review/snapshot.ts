// Works out what a review shows from the stored state and the session, so that a reload shows the same.
import { type Opened, openSession } from "../../agents/open.ts";
import { compactionInForce } from "../../core/session/transcript.ts";
import type { Config } from "../config.ts";
import { findLaterCompaction, isApplied, settleReceipt } from "../deliver/applied.ts";
import { recordApplied } from "../deliver/deliver.ts";
import type { Outcome } from "../lifecycle/state.ts";
import { currentPhase, type SessionState, waitingJob } from "../lifecycle/state.ts";
import { proposalUnderReview } from "../lifecycle/state-machine.ts";
import { planCut, planUsualCut } from "../propose/cut-plan.ts";
import { type Proposal, propose } from "../propose/proposal.ts";
import { hasEdits, holdsWork } from "../propose/proposal-schema.ts";
import { reopen, reopenAt } from "../propose/rebuild.ts";
import { toStored } from "../propose/stored-proposal.ts";
import type { LockedState } from "../session-state.ts";

export interface Snapshot {
  opened: Opened;
  /** Absent while a job waits, while an outcome is shown, and if there is nothing to fold. */
  proposal?: Proposal;
  /** What the person should know about how the proposal came to be as it is. */
  remark?: string;
}

/** The outcomes after which there is nothing left to review. */
export const FINAL_OUTCOMES: Outcome["type"][] = ["written", "confirmed", "undone", "undo-cancelled", "answered"];

/** The outcome to show in place of a proposal, for as long as the session bears it out. */
export function finalOutcome(state: SessionState, opened: Opened): Outcome | undefined {
  const { outcome } = state;
  // The edits of an undone fold are a draft again, which opens when the person compacts again.
  const phases = outcome?.type === "undone" ? ["idle", "draft"] : ["idle", "written"];
  if (!outcome || !FINAL_OUTCOMES.includes(outcome.type) || !phases.includes(currentPhase(state))) return undefined;
  if (!outcome.compaction) return outcome;
  if (outcome.type !== "undone")
    return compactionInForce(opened.session)?.id === outcome.compaction ? outcome : undefined;
  const undo = { undoes: outcome.compaction };
  return isApplied(undo, opened) && !findLaterCompaction(undo, opened.session) ? outcome : undefined;
}

async function proposeAfresh(opened: Opened, settings: Config): Promise<Proposal | undefined> {
  const plan = await planUsualCut(opened, settings);
  return plan && propose(plan, { maxSummaryTokens: settings.maxSummaryTokens });
}

/** `shown` is the proposal in view. If it holds no work it is not stored, and keeps its cut only in this way. */
export async function loadSnapshot(locked: LockedState, settings: Config, shown?: Proposal): Promise<Snapshot> {
  const opened = await openSession(locked.file);
  // A crash or a lost lock can come between writing a draft and storing that.
  const fold = locked.state.pending ? undefined : locked.state.draft?.fold;
  if (fold && isApplied({ fold }, opened))
    await recordApplied(locked, { id: fold.id, file: locked.file, fold }, opened);
  await settleReceipt(locked, opened);
  const { state } = locked;
  const phase = currentPhase(state);
  const stored = proposalUnderReview(state);
  if (finalOutcome(state, opened)) return { opened };
  if (!stored) {
    if (state.handoff || waitingJob(state)) return { opened };
    const plain = shown && toStored(shown);
    if (!plain || holdsWork(plain)) return { opened, proposal: await proposeAfresh(opened, settings) };
    const { proposal, hasSessionChanged } = await reopen(plain, opened, settings);
    return { opened, proposal, remark: hasSessionChanged ? describeChange(proposal, false) : undefined };
  }

  // A waiting agent holds the session in memory, which its file may lag behind, and checks the answer against that.
  const { proposal, hasSessionChanged } =
    phase === "awaited"
      ? { proposal: reopenAt(stored, await planCut(opened, stored.cut), settings), hasSessionChanged: false }
      : await reopen(stored, opened, settings);
  // A stale or lost proposal stays so until the person acts on it.
  if (phase !== "stale" && phase !== "lost") {
    if (!proposal && !hasEdits(stored)) await locked.send({ type: "discard" });
    const isRemade = proposal && (hasSessionChanged || proposal.summary !== stored.summary);
    if (isRemade) await locked.send({ type: "edit", fold: toStored(proposal), at: Date.now(), keepsOutcome: true });
  }
  return {
    opened,
    proposal,
    remark: hasSessionChanged ? describeChange(proposal, hasEdits(stored), phase === "stale") : undefined,
  };
}

function describeChange(proposal: Proposal | undefined, isEdited: boolean, isCauseTold = false): string {
  const result = proposal ? "this proposal was made again" : "the proposal no longer applies";
  const change = isCauseTold ? `So ${result}.` : `The session changed, so ${result}.`;
  return isEdited ? `${change} Your edits are kept.` : change;
}
