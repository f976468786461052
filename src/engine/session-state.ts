// Entry point: all that is stored about a session's fold, in one file. It changes only by the state machine's events.
import { randomUUID } from "node:crypto";
import { explain } from "../core/explain-error.ts";
import { withLock } from "../files/lock.ts";
import { isRunning } from "../files/processes.ts";
import { DamagedFile, isUnwritable, Store } from "../files/store.ts";
import { listOldJobs, readOldParts, removeOldParts } from "./lifecycle/migrate.ts";
import { type SessionState, StateSchema, waitingJob } from "./lifecycle/state.ts";
import { type LifecycleEvent, transition } from "./lifecycle/state-machine.ts";

export { currentPhase } from "./lifecycle/state.ts";

export const states = new Store("sessions", StateSchema);

/** A damaged file is reported and counts as empty. One of a later version throws: that Foldcheck may be at work. */
export async function readState(file: string, report: (error: unknown) => void = () => {}): Promise<SessionState> {
  const stored = await states.get(file).catch((error) => {
    if (!(error instanceof DamagedFile)) throw error;
    report(error);
  });
  return { ...(await readOldParts(file, report)), ...stored };
}

/** The sessions for which a fold or an undo waits. */
export async function listWaiting(report: (error: unknown) => void): Promise<string[]> {
  const waiting = (await states.all(report)).flatMap((state) => waitingJob(state) ?? []);
  return [...new Set([...waiting, ...(await listOldJobs(report))].map(({ file }) => file))];
}

/** A session's state while its lock is held. */
export interface LockedState {
  readonly file: string;
  readonly state: SessionState;
  /** Why the stored state could not be read. */
  readonly problem?: string;
  /** Aborts if another process takes the lock over. */
  readonly lost: AbortSignal;
  /** False if the state does not allow the event. */
  send(event: LifecycleEvent): Promise<boolean>;
}

/** First moves in what an earlier release stored, and ends what a dead process left under way. */
export function withState<Result>(file: string, work: (locked: LockedState) => Promise<Result>): Promise<Result> {
  return withLock(file, async (lost) => {
    let problem: string | undefined;
    const state = await readState(file, (error) => {
      problem = explain(error);
    });
    const locked = {
      file,
      state: await migrate(file, state),
      problem,
      lost,
      async send(event: LifecycleEvent) {
        lost.throwIfAborted();
        const next = transition(locked.state, event);
        if (next === locked.state) return false;
        const isNews = next.outcome && next.outcome !== locked.state.outcome;
        locked.state = await save(file, isNews ? { ...next, outcome: withNewId(next.outcome) } : next);
        return true;
      },
    };
    for (const event of await findMissedEvents(state)) await locked.send(event);
    return work(locked);
  });
}

export const sendEvent = (file: string, event: LifecycleEvent): Promise<boolean> =>
  withState(file, ({ send }) => send(event));

const withNewId = (outcome: SessionState["outcome"]) => outcome && { ...outcome, id: randomUUID() };

async function save(file: string, { draft, handoff, pending, last, outcome }: SessionState): Promise<SessionState> {
  const parts = { draft, handoff, pending, last, outcome };
  if (!Object.values(parts).some(Boolean)) return states.remove(file).then(() => ({}));
  const state = { file, revision: randomUUID(), ...parts };
  await states.put(file, state);
  return state;
}

/** Saves before it removes, so that a crash in between leaves a part in two places rather than in none. */
async function migrate(file: string, state: SessionState): Promise<SessionState> {
  const old = await readOldParts(file, () => {});
  if (!Object.keys(old).length) return state;
  try {
    const saved = await save(file, state);
    await removeOldParts(file, old, saved);
    return saved;
  } catch (error) {
    if (isUnwritable(error)) return state;
    throw error;
  }
}

/** How long after its deadline an agent that still runs may take to end a review by itself. */
const GRACE_MS = 10_000;

/** The events that a process would have sent, had it not died or hung. */
export async function findMissedEvents({ draft, handoff }: SessionState): Promise<LifecycleEvent[]> {
  const events: LifecycleEvent[] = [];
  const generator = draft?.generator;
  if (generator && !(await isRunning(generator.pid, generator.start))) events.push({ type: "generation-ended" });
  if (handoff && !(await isRunning(handoff.waiter.pid, handoff.waiter.start))) {
    events.push({ type: "review-ended", how: "aborted" });
  } else if (handoff && Date.now() > handoff.deadline + GRACE_MS) {
    events.push({ type: "review-ended", how: "timed-out" });
  }
  return events;
}
