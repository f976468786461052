// Accepted folds and undos. One that cannot be written now waits for the session's companion, or for its close.

import { setTimeout as sleep } from "node:timers/promises";
import * as v from "valibot";
import { openSession } from "../../agents/open.ts";
import { explain } from "../../core/explain-error.ts";
import { compactionInForce } from "../../core/session/transcript.ts";
import { withLock } from "../../files/lock.ts";
import { Store } from "../../files/store.ts";
import { findCompanion } from "../connect/presence.ts";
import type { StoredProposal } from "../propose/stored-proposal.ts";
import { rememberOffer } from "../watch/due-offers.ts";
import { receipts } from "./confirmation.ts";
import { journal, recoverAppend } from "./session-writer.ts";
import { findFold, type Result, undoable, writeFold, writeUndo } from "./write-fold.ts";

/** A session has at most one, under its address. A companion takes it from here and removes it when it is done. */
export type Job = { file: string; returned?: string } & ({ fold: StoredProposal } | { undoes: string });

export const jobs = new Store<Job>("queue", v.any());

const COMPANION_WAIT_MS = 8000;

/** Call with the session's lock held. */
async function run(job: Job): Promise<Result> {
  const result = await ("fold" in job ? writeFold(job.fold) : writeUndo(job.file, job.undoes));
  if (result.outcome === "undone") await receipts.remove(job.file);
  if (result.outcome === "committed" && "fold" in job) {
    // The fold is in force even if it took the last room on the disk.
    await receipts.put(job.file, { fold: job.fold }).catch(() => {});
  }
  return result;
}

async function submit(job: Job): Promise<Result> {
  const result = await withLock(job.file, async () => {
    const result = await run(job);
    if (result.outcome === "queued") await jobs.put(job.file, job);
    else if (result.outcome !== "kept") await jobs.remove(job.file);
    return result;
  });
  return result.outcome === "queued" && (await findCompanion(job.file)) ? awaitCompanion(job) : result;
}

/** Reports a job as done only once the session's own file shows it. */
async function awaitCompanion(job: Job): Promise<Result> {
  for (const deadline = Date.now() + COMPANION_WAIT_MS; Date.now() < deadline; await sleep(100)) {
    const waiting = await jobs.get(job.file);
    if (waiting?.returned) return { outcome: "kept", reason: waiting.returned, stale: true };
    if (waiting) continue;
    const { session } = await openSession(job.file);
    if ("fold" in job && findFold(session, job.fold)) return { outcome: "committed", tokens: job.fold.tokensAfter };
    if ("undoes" in job && compactionInForce(session)?.id !== job.undoes) return { outcome: "undone" };
    return { outcome: "kept", reason: "It was cancelled before the agent took it." };
  }
  return { outcome: "queued" };
}

/** Commits a fold that passed, or that the person approved with the ticket's verdict. */
export const commit = (fold: StoredProposal): Promise<Result> => submit({ file: fold.file, fold });

/** Reverses the newest compaction in force. A fold that is still queued is cancelled instead. */
export async function undo(file: string): Promise<Result> {
  let opened = await openSession(file);
  if (await journal.get(file)) {
    const meant = compactionInForce(opened.session);
    await withLock(file, () => recoverAppend(file));
    opened = await openSession(file);
    // What was interrupted was this very undo, so a second compaction must not be reversed too.
    if (opened.session.compactions.some(({ id, undone }) => undone && id === meant?.id)) return { outcome: "undone" };
  }
  const waiting = await jobs.get(file);
  if (waiting && "fold" in waiting && !waiting.returned && !findFold(opened.session, waiting.fold)) {
    await cancel(file);
    return { outcome: "undone", reason: "The queued compaction was cancelled before it was written." };
  }
  const target = undoable(opened);
  if ("outcome" in target) return target;
  // The restored history is due for a fold again, and the person has just said no to one.
  await rememberOffer(file, target.tokens);
  return submit({ file, undoes: target.compaction.id });
}

export const cancel = (file: string): Promise<void> => withLock(file, () => jobs.remove(file));

/** Runs a session's waiting job. One that no longer fits is marked `returned`, and waits for review. */
export function applyJob(file: string): Promise<Result | undefined> {
  return withLock(file, async () => {
    const job = await jobs.get(file);
    if (!job || job.returned) return undefined;
    const result = await run(job).catch((error): Result => ({ outcome: "kept", reason: explain(error, file) }));
    if (result.outcome === "kept" && "fold" in job) await jobs.put(file, { ...job, returned: result.reason });
    else if (result.outcome !== "queued") await jobs.remove(file);
    return result;
  });
}

/** Mends a write of ours that was torn: completes it if it can, else undoes it. */
export function mend(file: string): Promise<void> {
  return withLock(file, async () => {
    await recoverAppend(file);
    const { session } = await openSession(file);
    const torn = session.torn && compactionInForce(session);
    if (torn) await writeUndo(file, torn.id);
  });
}

/** What a start has to catch up on: torn writes, then the jobs of sessions that have closed. */
export async function applyAll(report: (error: unknown) => void): Promise<({ file: string } & Result)[]> {
  for (const { file } of await journal.all(report)) {
    await mend(file).catch((error) => (error.code === "ENOENT" ? journal.remove(file) : report(error)));
  }
  const results: ({ file: string } & Result)[] = [];
  for (const { file } of await jobs.all(report)) {
    const result = await applyJob(file).catch(report);
    if (result) results.push({ file, ...result });
  }
  return results;
}
