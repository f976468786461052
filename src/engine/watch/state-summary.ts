// The part of a session's life cycle that the gauge, the Sessions view and `status` show. It holds no session text.
import type { Outcome } from "../lifecycle/records.ts";
import { currentPhase, type Phase } from "../lifecycle/state.ts";
import { findMissedEvents, readLifecycle } from "../lifecycle/stores.ts";

export interface StateSummary {
  phase: Phase;
  outcome?: Outcome;
  /** The pid of the server that is to show the review that an agent waits for. */
  reviewer?: number;
  /** A written fold waits for the agent's next reply. */
  isUnconfirmed: boolean;
  /** A process that the state depends on has gone, so `catchUp` has work to do. */
  isBehind: boolean;
}

export async function readStateSummary(file: string, report: (error: unknown) => void): Promise<StateSummary> {
  const state = await readLifecycle(file, (error) => report(error));
  return {
    phase: currentPhase(state),
    outcome: state.outcome,
    reviewer: state.handoff?.reviewer,
    isUnconfirmed: !!state.receipt && !state.receipt.lost,
    isBehind: (await findMissedEvents(state)).length > 0,
  };
}
