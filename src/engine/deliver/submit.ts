// What the person can ask for: a fold, an undo, either of them again, or neither after all.
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { type Opened, openSession } from "../../agents/open.ts";
import { compactionInForce } from "../../core/session/transcript.ts";
import { isRunning } from "../../files/processes.ts";
import { findCompanion, findWindow } from "../connect/presence.ts";
import { BY_GATE, isApproved } from "../lifecycle/approval.ts";
import { type Job, waitingJob } from "../lifecycle/state.ts";
import type { StoredProposal } from "../propose/proposal-schema.ts";
import { type LockedState, readState, withState } from "../session-state.ts";
import { rememberOffer } from "../watch/due-offers.ts";
import { findLaterCompaction, isApplied, settleReceipt } from "./applied.ts";
import { planUndo } from "./check.ts";
import { deliver, recordApplied, reportApplied } from "./deliver.ts";
import { drain } from "./drain.ts";
import { carryByFile } from "./file-carrier.ts";
import { Refusal, type Result, refusalAsResult } from "./result.ts";
import { journal, readForWrite, type Seen } from "./session-writer.ts";

export interface SubmitOptions {
  /** How long to wait for a running agent that can take the job, before it is reported as queued. */
  waitMs?: number;
  /** The session as the caller has read it. It is read again only if it has changed. */
  seen?: Seen;
}

const WAIT_MS = 8000;
const POLL_MS = 100;

/** Writes or queues a fold, if the approval covers its verdict. */
export async function commit(fold: StoredProposal, approval = BY_GATE, options: SubmitOptions = {}): Promise<Result> {
  if (!isApproved(fold.verdict, approval)) {
    return { outcome: "kept", reason: `The verdict is ${fold.verdict}, which needs your approval.` };
  }
  return submit(fold.file, () => ({ id: randomUUID(), file: fold.file, fold }), options);
}

/** Delivers a fold or an undo that the agent bypassed once more. A fold has the approval that it had. */
export async function applyAgain(file: string): Promise<Result> {
  const { last } = await readState(file);
  if (!last?.lost) throw new Refusal("This session has no lost compaction or undo.");
  const { fold } = last;
  return fold ? submit(file, () => ({ id: randomUUID(), file, fold, isRepeat: true })) : undo(file);
}

/**
 * Reverses the newest compaction in force, which has to be `compaction` if that is given. A fold that is still queued
 * is cancelled instead, and an undo that the agent bypassed is repeated.
 */
export async function undo(file: string, options: SubmitOptions & { compaction?: string } = {}): Promise<Result> {
  const interrupted = (await journal.get(file)) && compactionInForce((await openSession(file)).session);
  async function plan(locked: LockedState, opened: Opened) {
    // If what was interrupted was this very undo, a second compaction must not be reversed too.
    const isDone = interrupted && isApplied({ undoes: interrupted.id }, opened);
    return isDone ? makeUndoJob(file, interrupted.id) : planUndoJob(locked, opened, options.compaction);
  }
  return submit(file, plan, options).catch(refusalAsResult);
}

const makeUndoJob = (file: string, undoes: string): Job => ({ id: randomUUID(), file, undoes });

/** The size of the context after `undo`, or `undefined` if that would restore nothing. Throws a `Refusal`. */
export function previewUndo(opened: Opened, compaction?: string): number | undefined {
  const inForce = compactionInForce(opened.session);
  if (compaction && inForce && inForce.id !== compaction) {
    throw new Refusal("That compaction is no longer the newest in force, so nothing was undone.");
  }
  try {
    return planUndo(opened).mark.tokens;
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

async function planUndoJob(locked: LockedState, opened: Opened, compactionId?: string): Promise<Job | Result> {
  const { file } = locked;
  const queued = waitingJob(locked.state);
  if (queued?.fold && !isApplied(queued, opened)) {
    if (await isUnderWay(queued)) {
      await locked.send({ type: "queue", job: { ...queued, isUndoNext: true } });
      const reason = `${opened.agent.name} has the compaction already. It is undone as soon as the session's file shows it.`;
      return { outcome: "queued", reason };
    }
    await locked.send({ type: "cancel" });
    return { outcome: "undone", reason: "The queued compaction was cancelled before it was written." };
  }
  if (queued?.fold) await recordApplied(locked, { ...queued, isUndoNext: undefined }, opened);
  if (queued?.undoes && queued.isRepeat) return queued;

  await settleReceipt(locked, opened).catch(() => {});
  const { last } = locked.state;
  const isBypassed = last?.lost && !last.fold && isApplied(last, opened) && !findLaterCompaction(last, opened.session);
  if (isBypassed) return { ...makeUndoJob(file, last.undoes), isRepeat: true };
  const { compaction, mark } = planUndo(opened, compactionId);
  // The restored history is due for a fold again, and the person has just said no to one.
  await rememberOffer(file, mark.tokens).catch(() => {});
  return makeUndoJob(file, compaction.id);
}

/** Whether the agent has been given the job by a process that still runs, and will see to the rest. */
export const isUnderWay = async ({ sent }: Job): Promise<boolean> => !!sent && isRunning(sent.pid, sent.start);

/** False if nothing was queued any more, or if the agent has it already. */
export const cancel = (file: string): Promise<boolean> =>
  withState(file, async (locked) => {
    const job = waitingJob(locked.state);
    if (job && !job.isUndoNext) {
      if (await isUnderWay(job)) return false;
      const opened = await openSession(file).catch(() => undefined);
      if (opened && !job.isRepeat && isApplied(job, opened))
        return recordApplied(locked, job, opened).then(() => false);
    }
    return locked.send({ type: "cancel" });
  });

/** `plan` gives the job, or the result if none is needed. */
async function submit(
  file: string,
  plan: (locked: LockedState, opened: Opened) => Job | Promise<Job | Result>,
  { waitMs = WAIT_MS, seen }: SubmitOptions = {},
): Promise<Result> {
  const { job, result } = await withState(file, async (locked) => {
    const opened = await readForWrite(file, seen);
    const job = await plan(locked, opened);
    if ("outcome" in job) return { result: job };
    const earlier = waitingJob(locked.state);
    if (earlier && (await isUnderWay(earlier))) {
      const reason = "The agent has just taken another compaction. Try again once that counts as applied.";
      return { result: { outcome: "kept" as const, reason } };
    }
    return { job, result: await deliver(locked, job, carryByFile(file), opened) };
  });
  return job && result.outcome === "queued" && waitMs ? waitForAgent(job, result, waitMs) : result;
}

/** Reports a job as done only once the session's own file shows it. */
async function waitForAgent(job: Job, queued: Result, waitMs: number): Promise<Result> {
  const { file } = job;
  const hasTaker = (await findCompanion(file)) ?? (await findWindow(file));
  if (!hasTaker && !queued.next?.isAutomatic) return queued;
  for (const deadline = Date.now() + waitMs; Date.now() < deadline; await sleep(POLL_MS)) {
    const drained = hasTaker ? undefined : await drain(file, { waitMs: deadline - Date.now() });
    if (drained && drained.outcome !== "queued") return drained;
    if (waitingJob(await readState(file))?.id === job.id) continue;
    const { outcome } = await withState(file, async ({ state }) => state);
    const opened = await openSession(file);
    if (isApplied(job, opened)) return reportApplied(job, opened);
    return { outcome: "kept", reason: outcome?.reason ?? "It was cancelled before the agent took it." };
  }
  return queued;
}
