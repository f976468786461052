// A proposal's life, as a pure function from a state and an event to the next state. docs/architecture.md draws it.
import type { ProcessId } from "../../files/processes.ts";
import { hasEdits, holdsWork, type StoredProposal, withEditsOf } from "../propose/proposal-schema.ts";
import { type Approval, isApproved } from "./approval.ts";
import { currentPhase, type Handoff, type Job, type Outcome, type SessionState, waitingJob } from "./state.ts";

type ReviewEnd = "answered" | "timed-out" | "aborted";

export type LifecycleEvent =
  /** The proposal under review changed: its text, cut or prose. If the person did not do it, the notice stays. */
  | { type: "edit"; fold: StoredProposal; at: number; keepsOutcome?: boolean }
  | { type: "generate"; fold: StoredProposal; generator: ProcessId }
  | { type: "generation-ended" }
  | { type: "discard" }
  | { type: "await"; handoff: Handoff }
  | { type: "answer"; text: string; approval: Approval; at: number }
  | { type: "review-ended"; how: ReviewEnd }
  /** The job has to wait. It takes the place of any that was waiting. */
  | { type: "queue"; job: Job }
  /** The session shows the job. `compaction` is the id of the one that it made or undid. */
  | { type: "deliver"; job: Job; compaction: string; tokens?: number; bypassedBy?: number }
  /** The proposal has become the start of a new session. */
  | { type: "continue"; created: Outcome["created"] }
  /** The waiting job no longer fits the session. */
  | { type: "refuse"; reason: string }
  | { type: "cancel" }
  /** The agent took the last job, or went on without it, or a later change of ours has made the question moot. */
  | { type: "settle"; as: "confirmed" | "lost" | "moot"; reason?: string }
  | { type: "stand-aside"; reason: string }
  /** The person has seen the outcome, if it is of one of these types. */
  | { type: "dismiss"; types: Outcome["type"][] };

/** An event that the state does not allow gives the very same state back. */
export function transition(state: SessionState, event: LifecycleEvent): SessionState {
  const { draft, handoff, pending, last, outcome } = state;
  const isAwaited = currentPhase(state) === "awaited";
  const job = waitingJob(state);
  switch (event.type) {
    case "edit": {
      // No draft is in view once the agent has been answered or a job waits, so a late edit joins the stored one.
      if (handoff ? !isAwaited : job) return returnToDraft(state, event.fold);
      if (!handoff) return withDraft(event.keepsOutcome ? state : leaveReview(state), event.fold, draft?.generator);
      const deadline = Math.max(handoff.deadline, event.at + 1000 * (handoff.seconds ?? 0));
      return { ...state, handoff: { ...handoff, fold: event.fold, deadline, isEdited: true } };
    }
    case "generate":
      return handoff || job ? state : withDraft(leaveReview(state), event.fold, event.generator);
    case "generation-ended":
      return draft?.generator ? withDraft(state, draft.fold) : state;
    case "discard":
      return handoff && isAwaited ? { ...state, handoff: { ...handoff, answer: null } } : leaveReview(state);
    case "await":
      return beginReview(endReview(state, "aborted"), event.handoff);
    case "answer": {
      const isInTime = handoff && isAwaited && event.at < handoff.deadline;
      if (!isInTime || !isApproved(handoff.fold.verdict, event.approval)) return state;
      return { ...state, handoff: { ...handoff, answer: event.text } };
    }
    case "review-ended":
      return endReview(state, event.how);
    case "queue":
      return { ...clearReplaced(state, event.job), pending: event.job, outcome: undefined };
    case "deliver":
      return recordDelivery(state, event);
    case "continue":
      return { outcome: { type: "continued", created: event.created } };
    case "refuse": {
      if (!job) return state;
      const told = { reason: event.reason, wasQueued: true };
      return job.fold
        ? { ...state, pending: { ...job, returned: event.reason }, outcome: { type: "stale", ...told } }
        : { ...state, pending: undefined, outcome: { type: "undo-refused", ...told } };
    }
    case "cancel": {
      if (!pending) return state;
      if (job?.isUndoNext) return { ...state, pending: { ...job, isUndoNext: undefined } };
      const cancelled: Outcome = { type: pending.fold ? "cancelled" : "undo-cancelled", wasQueued: true };
      return returnToDraft({ ...state, pending: undefined, outcome: job ? cancelled : outcome }, pending.fold);
    }
    case "settle": {
      if (!last || last.isSettled) return state;
      if (event.as === "lost") {
        const type = last.fold ? "lost" : "undo-lost";
        return { ...state, last: { ...last, lost: true }, outcome: { type, reason: event.reason } };
      }
      const settled = { ...state, last: keepForUndo(last.fold) };
      if (outcome?.type === "lost" || outcome?.type === "undo-lost") return { ...settled, outcome: undefined };
      const isShown = event.as === "confirmed" && outcome?.type === "written";
      return isShown ? { ...settled, outcome: { ...outcome, type: "confirmed" } } : settled;
    }
    case "stand-aside":
      return { ...state, outcome: { type: "unchecked", reason: event.reason } };
    case "dismiss":
      if (!outcome || !event.types.includes(outcome.type)) return state;
      return { ...state, outcome: undefined, last: outcome.type === "undo-lost" ? undefined : last };
  }
}

/** A summary file keeps its own text. */
const keepForUndo = (fold?: StoredProposal) =>
  fold && hasEdits(fold) && !fold.isFromFile ? { fold, isSettled: true } : undefined;

const lostFold = ({ last }: SessionState): StoredProposal | undefined => (last?.lost ? last.fold : undefined);

/** The proposal that the person can work on. One that came back also takes the edits of a draft begun meanwhile. */
export function proposalUnderReview(state: SessionState): StoredProposal | undefined {
  const { draft, handoff, pending } = state;
  if (handoff) return handoff.answer === undefined ? handoff.fold : undefined;
  if (waitingJob(state)) return undefined;
  const candidates = [pending?.fold, lostFold(state), draft?.fold].filter((fold) => !!fold);
  return candidates.length ? candidates.reduce((fold, other) => withEditsOf(fold, other)) : undefined;
}

const withDraft = (state: SessionState, fold: StoredProposal, generator?: ProcessId): SessionState => ({
  ...state,
  draft: holdsWork(fold) || generator ? { fold, generator } : undefined,
});

/** Makes a proposal the draft again, with the edits of any draft that it replaces. */
function returnToDraft(state: SessionState, fold: StoredProposal | undefined): SessionState {
  if (!fold || !holdsWork(fold)) return state;
  return withDraft(state, state.draft ? withEditsOf(fold, state.draft.fold) : fold);
}

/** Drops all that `proposalUnderReview` is made from, and the notice about it. */
function leaveReview(state: SessionState): SessionState {
  const { handoff, last, outcome } = state;
  if (handoff || waitingJob(state)) return state;
  return { last: last?.lost ? undefined : last, outcome: outcome?.type === "unchecked" ? outcome : undefined };
}

/** The edits that were under review move into the agent's proposal, and come back if that goes unanswered. */
function beginReview(state: SessionState, handoff: Handoff): SessionState {
  const earlier = proposalUnderReview(state);
  if (!earlier || !hasEdits(earlier)) return { ...state, handoff, outcome: undefined };
  const fold = withEditsOf(handoff.fold, earlier);
  return { last: leaveReview(state).last, handoff: { ...handoff, fold, isEdited: true } };
}

function endReview(state: SessionState, how: ReviewEnd): SessionState {
  const { handoff } = state;
  if (!handoff) return state;
  const ended = { ...state, handoff: undefined };
  if (handoff.answer === null) return ended;
  const { tokensBefore, tokensAfter } = handoff.fold;
  if (how === "answered")
    return { ...ended, last: keepForUndo(handoff.fold), outcome: { type: how, tokensBefore, tokensAfter } };
  return returnToDraft({ ...ended, outcome: { type: how } }, handoff.isEdited ? handoff.fold : undefined);
}

/** Clears what a job replaces. Edits that it does not hold, as when it came from a terminal, stay a draft. */
function clearReplaced(state: SessionState, job: Job): SessionState {
  const { draft, pending, last } = state;
  const isOther = (fold?: StoredProposal) => fold && fold.summary !== job.fold?.summary;
  const cleared: SessionState = {
    ...state,
    pending: undefined,
    draft: isOther(draft?.fold) ? draft : undefined,
    last: last?.lost ? undefined : last,
  };
  const replaced = [pending?.fold, lostFold(state)];
  return replaced.filter((fold) => fold && isOther(fold) && hasEdits(fold)).reduce(returnToDraft, cleared);
}

function recordDelivery(state: SessionState, event: LifecycleEvent & { type: "deliver" }): SessionState {
  const { job, compaction, tokens, bypassedBy } = event;
  const told = { compaction, wasQueued: state.pending?.id === job.id };
  const cleared = clearReplaced(state, job);
  if (!job.fold) {
    const undone = cleared.last?.fold?.id === job.undoes ? keepForUndo(cleared.last.fold)?.fold : undefined;
    const last = { undoes: job.undoes, bypassedBy };
    return returnToDraft({ ...cleared, last, outcome: { type: "undone", ...told } }, undone);
  }
  const written = { ...cleared, last: { fold: job.fold, bypassedBy } };
  if (job.isUndoNext) return { ...written, pending: { id: `${job.id} undo`, file: job.file, undoes: compaction } };
  const { tokensBefore, tokensAfter } = job.fold;
  return { ...written, outcome: { type: "written", ...told, tokensBefore, tokensAfter: tokens ?? tokensAfter } };
}
