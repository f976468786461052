// The state of a session's proposal, and the phase that every front end shows for it.
import type { Handoff, Job, Outcome, Receipt, StoredDraft } from "./records.ts";

/** Several parts can be set at once: the person may begin a draft while the last fold is still unconfirmed. */
export interface Lifecycle {
  draft?: StoredDraft;
  handoff?: Handoff;
  /** Approved, and about to be written or queued. It lasts only while the lock is held, and is never stored. */
  accepted?: Job;
  job?: Job;
  receipt?: Receipt;
  outcome?: Outcome;
}

export type Phase =
  | "idle"
  | "draft"
  | "generating"
  | "awaited"
  | "answered"
  | "accepted"
  | "queued"
  | "undo-queued"
  | "stale"
  | "written"
  | "lost";

/** The part that needs the person most is the one that counts. */
export function currentPhase({ draft, handoff, accepted, job, receipt }: Lifecycle): Phase {
  if (accepted) return "accepted";
  if (handoff) return handoff.answer === undefined ? "awaited" : "answered";
  if (job) return job.returned ? "stale" : job.fold ? "queued" : "undo-queued";
  if (receipt?.lost) return "lost";
  if (draft) return draft.generator ? "generating" : "draft";
  return receipt ? "written" : "idle";
}

/** The job that has yet to be written. */
export const waitingJob = ({ job }: Lifecycle): Job | undefined => (job?.returned ? undefined : job);

/** Differs between any two states that a review would show differently. */
export const stampState = ({ draft, handoff, job, receipt, outcome }: Lifecycle): string =>
  JSON.stringify([
    [draft?.fold.id, draft?.generator?.pid],
    [handoff?.fold.id, handoff?.answer === undefined],
    [job?.id, job?.fold?.id, job?.undoes, job?.returned],
    [receipt?.fold.id, receipt?.lost],
    outcome?.id,
  ]);
