// The part of a session's state that the gauge, the Sessions view and `status` show. It holds no session text.
import { currentPhase, isUnconfirmed, type Outcome, type Phase, type SessionState } from "../lifecycle/state.ts";
import { findMissedEvents, readState } from "../session-state.ts";

export interface StateSummary {
  phase: Phase;
  outcome?: Outcome;
  /** The pid of the server that is to show the review that an agent waits for. */
  reviewer?: number;
  /** A delivered fold or undo waits for the agent's next reply. */
  isUnconfirmed: boolean;
  /** A process that the state depends on has gone, so `catchUp` has work to do. */
  isBehind: boolean;
}

export async function readStateSummary(file: string, report: (error: unknown) => void): Promise<StateSummary> {
  const state: SessionState = await readState(file, report).catch((error) => {
    report(error);
    return {};
  });
  return {
    phase: currentPhase(state),
    outcome: state.outcome,
    reviewer: state.handoff?.reviewer,
    isUnconfirmed: isUnconfirmed(state),
    isBehind: (await findMissedEvents(state)).length > 0,
  };
}
