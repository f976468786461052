// Reads a session's state from $FOLDCHECK_HOME, where each part has a folder. Only `update.ts` writes there.
import { isRunning } from "../../files/processes.ts";
import { Store } from "../../files/store.ts";
import { DraftSchema, HandoffSchema, JobSchema, OutcomeSchema, ReceiptSchema } from "./records.ts";
import type { Lifecycle } from "./state.ts";
import type { LifecycleEvent } from "./state-machine.ts";

export const drafts = new Store("drafts", DraftSchema);
export const handoffs = new Store("handoffs", HandoffSchema);
export const jobs = new Store("queue", JobSchema);
export const receipts = new Store("receipts", ReceiptSchema);
export const outcomes = new Store("outcomes", OutcomeSchema);

/** A part that cannot be read is reported, and counts as absent. */
export async function readLifecycle(
  file: string,
  report: (error: unknown, folder: string) => void,
): Promise<Lifecycle> {
  const read = <Value extends object>(store: Store<Value>) =>
    store.get(file).catch((error) => void report(error, store.folder));
  const [draft, handoff, job, receipt, outcome] = await Promise.all([
    read(drafts),
    read(handoffs),
    read(jobs),
    read(receipts),
    read(outcomes),
  ]);
  return { draft, handoff, job, receipt, outcome };
}

/** How long after its deadline an agent that still runs may take to end a review by itself. */
const GRACE_MS = 10_000;

/** The events that a process would have sent, had it not died or hung. */
export async function findMissedEvents({ draft, handoff }: Lifecycle): Promise<LifecycleEvent[]> {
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
