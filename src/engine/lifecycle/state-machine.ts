// A proposal's life, as a pure function from a state and an event to the next state. docs/architecture.md draws it.
import type { ProcessId } from "../../files/processes.ts";
import { hasEdits, listEdits } from "../propose/edits.ts";
import { type Approval, mayWrite } from "./approval.ts";
import type { Handoff, Job, Outcome, StoredProposal } from "./records.ts";
import { currentPhase, type Lifecycle, waitingJob } from "./state.ts";

export type LifecycleEvent =
  /** The proposal under review changed: its text, cut or prose. If the person did not do it, the notice stays. */
  | { type: "edit"; fold: StoredProposal; at: number; keepsOutcome?: boolean }
  | { type: "generate"; fold: StoredProposal; generator: ProcessId }
  | { type: "generation-ended" }
  | { type: "discard" }
  | { type: "await"; handoff: Handoff }
  | { type: "answer"; text: string; approval: Approval; at: number }
  | { type: "review-ended"; how: "answered" | "timed-out" | "aborted" }
  | { type: "accept"; job: Job; approval: Approval }
  | { type: "queue" }
  /** The accepted or waiting job is in the session, and has been read back. */
  | { type: "write"; tokens?: number }
  /** The accepted proposal has become the start of a new session. */
  | { type: "continue"; created: Outcome["created"] }
  | { type: "refuse"; reason: string }
  | { type: "cancel" }
  | { type: "confirm" }
  | { type: "lose" }
  | { type: "stand-aside"; reason: string }
  /** The person has seen the outcome, if it is of one of these types. */
  | { type: "dismiss"; types: Outcome["type"][] };

/** An event that the state does not allow gives the very same state back. */
export function transition(state: Lifecycle, event: LifecycleEvent): Lifecycle {
  const { draft, handoff, accepted, receipt, outcome } = state;
  const isAwaited = currentPhase(state) === "awaited";
  switch (event.type) {
    case "edit": {
      // No draft is in view once the agent has been answered or a job waits, so a late edit joins the stored one.
      if (handoff ? !isAwaited : waitingJob(state)) return returnToDraft(state, event.fold);
      if (!handoff) return withDraft(event.keepsOutcome ? state : leaveReview(state), event.fold, draft?.generator);
      const deadline = Math.max(handoff.deadline, event.at + 1000 * (handoff.seconds ?? 0));
      return { ...state, handoff: { ...handoff, fold: event.fold, deadline, isEdited: true } };
    }
    case "generate":
      return handoff || waitingJob(state) ? state : withDraft(leaveReview(state), event.fold, event.generator);
    case "generation-ended":
      return draft?.generator ? withDraft(state, draft.fold) : state;
    case "discard":
      return handoff && isAwaited ? { ...state, handoff: { ...handoff, answer: null } } : leaveReview(state);
    case "await":
      return { ...endReview(state, "aborted"), handoff: event.handoff, outcome: undefined };
    case "answer": {
      const isInTime = handoff && isAwaited && event.at < handoff.deadline;
      if (!isInTime || !mayWrite(handoff.fold, event.approval)) return state;
      return { ...state, handoff: { ...handoff, answer: event.text } };
    }
    case "review-ended":
      return endReview(state, event.how);
    case "accept":
      return event.job.fold && !mayWrite(event.job.fold, event.approval) ? state : { ...state, accepted: event.job };
    case "queue":
      return accepted ? { ...makeWay(state, accepted), job: accepted, outcome: undefined } : state;
    case "write":
      return write(state, event.tokens);
    case "continue":
      return accepted ? { outcome: { type: "continued", created: event.created } } : state;
    case "refuse":
      return refuse(state, event.reason);
    case "cancel": {
      const job = waitingJob(state);
      if (!job) return state.job ? returnToDraft({ ...state, job: undefined }, state.job.fold) : state;
      const type = job.fold ? "cancelled" : "undo-cancelled";
      return returnToDraft({ ...state, job: undefined, outcome: { type, wasQueued: true } }, job.fold);
    }
    case "confirm": {
      if (!receipt || receipt.lost) return state;
      const isShown = outcome?.type === "written";
      return { ...state, receipt: undefined, outcome: isShown ? { ...outcome, type: "confirmed" } : outcome };
    }
    case "lose":
      return receipt && !receipt.lost
        ? { ...state, receipt: { ...receipt, lost: true }, outcome: { type: "lost" } }
        : state;
    case "stand-aside":
      return { ...state, outcome: { type: "unchecked", reason: event.reason } };
    case "dismiss":
      return outcome && event.types.includes(outcome.type) ? { ...state, outcome: undefined } : state;
  }
}

/** The proposal that the person can work on. One that came back also takes the edits of a draft begun meanwhile. */
export function proposalUnderReview(state: Lifecycle): StoredProposal | undefined {
  const { draft, handoff, job, receipt } = state;
  if (handoff) return handoff.answer === undefined ? handoff.fold : undefined;
  if (waitingJob(state)) return undefined;
  const candidates = [job?.fold, receipt?.lost ? receipt.fold : undefined, draft?.fold].filter((fold) => !!fold);
  return candidates.length ? candidates.reduce(withEditsOf) : undefined;
}

/** Whether the proposal differs from the one that would be made afresh, at no cost. */
export const holdsWork = (fold: StoredProposal): boolean =>
  hasEdits(fold) ||
  fold.prose !== undefined ||
  !!(fold.focus || fold.objections?.length || fold.isCutChosen) ||
  fold.isRepair;

const withEditsOf = (fold: StoredProposal, other: StoredProposal): StoredProposal =>
  other.summary === fold.summary || !hasEdits(other)
    ? fold
    : { ...fold, unappliedEdits: [...(fold.unappliedEdits ?? []), ...listEdits(other)] };

const withDraft = (state: Lifecycle, fold: StoredProposal, generator?: ProcessId): Lifecycle => ({
  ...state,
  draft: holdsWork(fold) || generator ? { fold, generator } : undefined,
});

/** Makes a proposal the draft again, with the edits of any draft that it replaces. */
function returnToDraft(state: Lifecycle, fold: StoredProposal | undefined): Lifecycle {
  if (!fold || !holdsWork(fold)) return state;
  return withDraft(state, state.draft ? withEditsOf(fold, state.draft.fold) : fold);
}

/** Drops all that `proposalUnderReview` is made from, and the notice about it. */
function leaveReview(state: Lifecycle): Lifecycle {
  const { handoff, job, receipt, outcome } = state;
  if (handoff || waitingJob(state)) return state;
  return {
    job: job?.returned ? undefined : job,
    receipt: receipt?.lost ? undefined : receipt,
    outcome: outcome?.type === "unchecked" ? outcome : undefined,
  };
}

function endReview(state: Lifecycle, how: "answered" | "timed-out" | "aborted"): Lifecycle {
  const { handoff } = state;
  if (!handoff) return state;
  const ended = { ...state, handoff: undefined };
  if (handoff.answer === null) return ended;
  if (how === "answered") return { ...ended, outcome: { type: how, ...savingOf(handoff.fold) } };
  return returnToDraft({ ...ended, outcome: { type: how } }, handoff.isEdited ? handoff.fold : undefined);
}

/** Clears what an accepted job replaces. Edits that it does not hold, as when it came from a terminal, stay a draft. */
function makeWay(state: Lifecycle, accepted: Job): Lifecycle {
  const { draft, job, receipt } = state;
  const isOther = (fold?: StoredProposal) => fold && fold.summary !== accepted.fold?.summary;
  const cleared = {
    ...state,
    accepted: undefined,
    job: undefined,
    draft: isOther(draft?.fold) ? draft : undefined,
    receipt: receipt?.lost ? undefined : receipt,
  };
  const replaced = [job?.fold, receipt?.lost ? receipt.fold : undefined];
  return replaced.filter((fold) => fold && isOther(fold) && hasEdits(fold)).reduce(returnToDraft, cleared);
}

function write(state: Lifecycle, tokens: number | undefined): Lifecycle {
  const job = state.accepted ?? waitingJob(state);
  if (!job) return state;
  const wasQueued = !state.accepted;
  const { fold } = job;
  if (!fold) return { ...makeWay(state, job), receipt: undefined, outcome: { type: "undone", wasQueued } };
  const saving = { ...savingOf(fold), tokensAfter: tokens ?? fold.tokensAfter };
  return {
    ...makeWay(state, job),
    receipt: { fold },
    outcome: { type: "written", wasQueued, compaction: fold.id, ...saving },
  };
}

/** Whoever has just accepted is told directly. A waiting job comes back with its reason. */
function refuse(state: Lifecycle, reason: string): Lifecycle {
  if (state.accepted) return { ...state, accepted: undefined };
  const job = waitingJob(state);
  if (!job) return state;
  if (!job.fold) return { ...state, job: undefined, outcome: { type: "undo-refused", reason, wasQueued: true } };
  return { ...state, job: { ...job, returned: reason }, outcome: { type: "stale", reason, wasQueued: true } };
}

const savingOf = ({ tokensBefore, tokensAfter }: StoredProposal) => ({ tokensBefore, tokensAfter });
