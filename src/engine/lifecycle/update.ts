// Sends events to a session's state machine and stores each new state, under the session's lock.
import { randomUUID } from "node:crypto";
import { explain } from "../../core/explain-error.ts";
import { withLock } from "../../files/lock.ts";
import { DamagedFile, isUnwritable, type Store } from "../../files/store.ts";
import type { Lifecycle } from "./state.ts";
import { type LifecycleEvent, transition } from "./state-machine.ts";
import { drafts, findMissedEvents, handoffs, jobs, outcomes, readLifecycle, receipts } from "./stores.ts";

/** A session's state while its lock is held. */
export interface LockedState {
  readonly file: string;
  readonly state: Lifecycle;
  /** Why a part of the state could not be read. */
  readonly problem?: string;
  /** False if the state does not allow the event. */
  send(event: LifecycleEvent): Promise<boolean>;
}

export function withLifecycle<Result>(file: string, work: (locked: LockedState) => Promise<Result>): Promise<Result> {
  return withLock(file, async (lost) => {
    let problem: string | undefined;
    const state = await readLifecycle(file, (error, folder) => {
      // A newer Foldcheck may be about to write this session, so nothing else may be done to it.
      if (folder === jobs.folder && !(error instanceof DamagedFile)) throw error;
      problem = explain(error);
    });
    const locked = {
      file,
      state,
      problem,
      async send(event: LifecycleEvent) {
        lost.throwIfAborted();
        const next = transition(locked.state, event);
        if (next === locked.state) return false;
        locked.state = await store(file, locked.state, next);
        return true;
      },
    };
    for (const event of await findMissedEvents(state)) await locked.send(event);
    return work(locked);
  });
}

export const sendEvent = (file: string, event: LifecycleEvent): Promise<boolean> =>
  withLifecycle(file, ({ send }) => send(event));

/** Writes before it removes, so that a crash in between leaves a proposal in two places rather than in none. */
async function store(file: string, before: Lifecycle, after: Lifecycle): Promise<Lifecycle> {
  const change = <Value extends object>(part: Store<Value>, old?: Value, value?: Value) =>
    old === value ? [] : [{ isRemoval: !value, run: () => (value ? part.put(file, value) : part.remove(file)) }];
  const changes = [
    ...change(drafts, before.draft, after.draft),
    ...change(handoffs, before.handoff, after.handoff),
    ...change(jobs, before.job, after.job),
    ...change(receipts, before.receipt, after.receipt),
  ];
  for (const { run } of changes.toSorted((a, b) => Number(a.isRemoval) - Number(b.isRemoval))) await run();

  // The outcome comes last, since notices are made from it. It is not worth failing for on a full disk.
  const isNews = after.outcome !== before.outcome;
  const outcome = isNews && after.outcome ? { ...after.outcome, id: randomUUID() } : after.outcome;
  for (const { run } of change(outcomes, before.outcome, outcome)) {
    await run().catch((error) => {
      if (!isUnwritable(error)) throw error;
    });
  }
  return { ...after, outcome };
}
