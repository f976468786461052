// Accepted folds and undos. One that cannot be written now waits for the session's companion, or for its close.
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { type Opened, openSession } from "../../agents/open.ts";
import { explain } from "../../core/explain-error.ts";
import { compactionInForce } from "../../core/session/transcript.ts";
import { withLock } from "../../files/lock.ts";
import { findCompanion, findWindow, isLive } from "../connect/presence.ts";
import { type Approval, BY_GATE } from "../lifecycle/approval.ts";
import type { Job, StoredProposal } from "../lifecycle/records.ts";
import { waitingJob } from "../lifecycle/state.ts";
import { jobs, receipts } from "../lifecycle/stores.ts";
import { type LockedState, sendEvent, withLifecycle } from "../lifecycle/update.ts";
import { rememberOffer } from "../watch/due-offers.ts";
import { Refusal, type Result, refusalAsResult } from "./result.ts";
import { journal, recoverAppend } from "./session-writer.ts";
import { findFold, writeFold } from "./write-fold.ts";
import { planUndo, writeUndo } from "./write-undo.ts";

const COMPANION_WAIT_MS = 8000;
const CLOSE_CHECK_MS = 50;

const writeJob = (job: Job, isKnownClosed = false): Promise<Result> =>
  (job.fold ? writeFold(job.fold, isKnownClosed) : writeUndo(job.file, job.undoes, isKnownClosed)).catch(
    refusalAsResult,
  );

/** Records that the accepted or waiting job is in the session. It is, even if a full disk allows no record of it. */
export async function recordWritten({ file, send }: LockedState, job: Job, tokens?: number): Promise<void> {
  await send({ type: "write", tokens }).catch(() => {});
  if (job.fold) await rememberOffer(file, tokens ?? job.fold.tokensAfter, true).catch(() => {});
}

async function recordResult(locked: LockedState, job: Job, result: Result): Promise<Result> {
  const { outcome, reason = "", tokens } = result;
  if (outcome === "committed" || outcome === "undone") await recordWritten(locked, job, tokens);
  else await locked.send(outcome === "queued" ? { type: "queue" } : { type: "refuse", reason });
  return result;
}

async function submit(job: Job, approval: Approval): Promise<Result> {
  const result = await withLifecycle(job.file, async (locked): Promise<Result> => {
    if (await locked.send({ type: "accept", job, approval })) return recordResult(locked, job, await writeJob(job));
    const { verdict, untested } = job.fold ?? {};
    const cause = verdict === "pass" ? `${untested} Writing to it` : `The verdict is ${verdict}, which`;
    return { outcome: "kept", reason: `${cause} needs your approval.` };
  });
  const hasTaker = result.outcome === "queued" && ((await findCompanion(job.file)) ?? (await findWindow(job.file)));
  return hasTaker ? awaitCompanion(job) : result;
}

/** Reports a job as done only once the session's own file shows it. */
async function awaitCompanion(job: Job): Promise<Result> {
  const { file, fold } = job;
  for (const deadline = Date.now() + COMPANION_WAIT_MS; Date.now() < deadline; await sleep(100)) {
    const stored = await jobs.get(file);
    if (stored && !stored.returned && (stored.id ?? job.id) === job.id) continue;
    const { outcome } = await withLifecycle(file, async ({ state }) => state);
    const { session } = await openSession(file);
    if (fold && findFold(session, fold)) return { outcome: "committed", tokens: fold.tokensAfter };
    if (!fold && compactionInForce(session)?.id !== job.undoes) return { outcome: "undone" };
    const reason = stored?.returned ?? outcome?.reason ?? "It was cancelled before the agent took it.";
    return { outcome: "kept", reason };
  }
  return { outcome: "queued" };
}

/** Writes or queues a fold, if the approval covers its verdict. */
export const commit = (fold: StoredProposal, approval = BY_GATE): Promise<Result> =>
  submit({ id: randomUUID(), file: fold.file, fold }, approval);

/** Commits a fold that the agent bypassed once more, with the approval that it had. */
export async function applyAgain(file: string): Promise<Result> {
  const receipt = await receipts.get(file);
  if (!receipt?.lost) throw new Refusal("This session has no lost compaction.");
  return commit({ ...receipt.fold, id: randomUUID() }, { by: "person", verdict: receipt.fold.verdict });
}

/**
 * Reverses the newest compaction in force. A fold that is still queued is cancelled instead.
 * `justRead` spares a read. The function is not async, since it would then hold that session to the end.
 */
export const undo = (file: string, justRead?: Opened): Promise<Result> =>
  prepareUndo(file, justRead).then((job) => ("outcome" in job ? job : submit(job, BY_GATE).catch(refusalAsResult)));

/** The job, or the result if none is needed. The session that was read for it is let go before the write. */
async function prepareUndo(file: string, justRead?: Opened): Promise<Job | Result> {
  let opened = justRead ?? (await openSession(file));
  if (await journal.get(file)) {
    const meant = compactionInForce(opened.session);
    await withLock(file, () => recoverAppend(file));
    opened = await openSession(file);
    // What was interrupted was this very undo, so a second compaction must not be reversed too.
    if (opened.session.compactions.some(({ id, undone }) => undone && id === meant?.id)) return { outcome: "undone" };
  }
  const isCancelled = await withLifecycle(file, async ({ state, send }) => {
    const fold = waitingJob(state)?.fold;
    return !!fold && !findFold(opened.session, fold) && send({ type: "cancel" });
  });
  if (isCancelled) return { outcome: "undone", reason: "The queued compaction was cancelled before it was written." };
  try {
    const { compaction, mark } = planUndo(opened);
    // The restored history is due for a fold again, and the person has just said no to one.
    await rememberOffer(file, mark.tokens).catch(() => {});
    return { id: randomUUID(), file, undoes: compaction.id };
  } catch (error) {
    return refusalAsResult(error);
  }
}

/** False if nothing was queued any more. */
export const cancel = (file: string): Promise<boolean> => sendEvent(file, { type: "cancel" });

/** Runs a session's waiting job. A fold that no longer fits becomes stale, and waits for review. */
export function applyJob(file: string, isKnownClosed = false): Promise<Result | undefined> {
  return withLifecycle(file, async (locked) => {
    const job = waitingJob(locked.state);
    if (!job) return undefined;
    const result = await writeJob(job, isKnownClosed).catch(
      (error): Result => ({ outcome: "kept", reason: explain(error, file) }),
    );
    return recordResult(locked, job, result);
  });
}

/** The person says that the session is closed, whatever signs it has left. A living companion proves otherwise. */
export const applyNow = async (file: string): Promise<Result | undefined> =>
  applyJob(file, !(await findCompanion(file)));

/** Runs a session's waiting job the moment that its process ends, if that happens within `waitMs`. */
export async function applyOnClose(file: string, waitMs: number): Promise<Result | undefined> {
  const { agent, session } = await openSession(file);
  // A window saves its own chats as it closes, over whatever was appended.
  if (agent.inEditor) return undefined;
  for (const deadline = Date.now() + waitMs; Date.now() < deadline; await sleep(CLOSE_CHECK_MS)) {
    if (!(await isLive(agent, session))) return applyJob(file);
  }
  return undefined;
}

/** Mends a write of ours that was torn: completes it if it can, else undoes it. */
export function mend(file: string): Promise<void> {
  return withLock(file, async () => {
    await recoverAppend(file);
    const { session } = await openSession(file);
    const torn = session.torn && compactionInForce(session);
    if (torn) await writeUndo(file, torn.id).catch(refusalAsResult);
  });
}

/** Reads a session that is about to be written, after mending any torn write of ours. */
export async function openMended(file: string): Promise<Opened> {
  const opened = await openSession(file);
  if (!opened.session.torn && !(await journal.get(file))) return opened;
  await mend(file);
  return openSession(file);
}

/** What a start has to catch up on: torn writes, then the jobs of sessions that have closed. */
export async function applyAll(report: (error: unknown) => void): Promise<({ file: string } & Result)[]> {
  for (const { file } of await journal.all((error) => report(error))) {
    await mend(file).catch((error) => (error.code === "ENOENT" ? journal.remove(file) : report(error)));
  }
  const results: ({ file: string } & Result)[] = [];
  for (const { file } of await jobs.all((error) => report(error))) {
    const result = await applyJob(file).catch(report);
    if (result) results.push({ file, ...result });
  }
  return results;
}
