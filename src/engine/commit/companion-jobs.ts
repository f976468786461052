// Takes the folds and undos that the inspector or the command line queued for a running session.
import { randomUUID } from "node:crypto";
import type { Fold, Session } from "../../agents/agent.ts";
import type { Opened } from "../../agents/open.ts";
import { explain } from "../../core/explain-error.ts";
import { type Compaction, compactionInForce, type Mark } from "../../core/session/transcript.ts";
import { withLock } from "../../files/lock.ts";
import { buildFold } from "../propose/stored-proposal.ts";
import { receipts } from "./confirmation.ts";
import { type Job, jobs } from "./queue.ts";
import { findFold, recheck, undoable } from "./write-fold.ts";

export type Work = { fold: Fold } | { undo: Compaction; mark: Mark };

export const appliedNotice = (work: Work): string =>
  "fold" in work ? "Compacted with the summary that you accepted." : "The compaction was undone.";

export async function waitingJob(file: string): Promise<Job | undefined> {
  const job = await jobs.get(file);
  return job?.returned ? undefined : job;
}

/**
 * Checks the session's waiting job again and hands it to `deliver`, under the lock, so that a cancel comes wholly
 * before or after. A job leaves the queue only when a later call finds it in the session; one that no longer fits
 * is sent back.
 */
export async function takeJob<Source extends Opened, Result>(
  file: string,
  open: () => Promise<Source>,
  deliver: (work: Work, opened: Source) => Promise<Result>,
): Promise<Result | undefined> {
  if (!(await waitingJob(file))) return undefined;
  return withLock(file, async () => {
    const job = await waitingJob(file);
    if (!job) return undefined;
    try {
      const opened = await open();
      if (isDone(job, opened.session)) return void (await settle(job));
      return await deliver(await workFor(job, opened), opened);
    } catch (error) {
      return void (await jobs.put(file, { ...job, returned: explain(error, file) }));
    }
  });
}

export const isDone = (job: Job, session: Session): boolean =>
  "fold" in job ? !!findFold(session, job.fold) : !!session.compactions.find(({ id }) => id === job.undoes)?.undone;

async function settle(job: Job): Promise<void> {
  await ("fold" in job ? receipts.put(job.file, { fold: job.fold }) : receipts.remove(job.file));
  await jobs.remove(job.file);
}

/** Throws the reason if the job cannot go ahead. */
async function workFor(job: Job, opened: Opened): Promise<Work> {
  if ("fold" in job) {
    const checked = await recheck(job.fold, opened);
    if ("outcome" in checked) throw new Error(checked.reason);
    return { fold: buildFold(checked, job.fold.id) };
  }
  if (compactionInForce(opened.session)?.id !== job.undoes) {
    throw new Error("That compaction is no longer the newest in force.");
  }
  const target = undoable(opened);
  if ("outcome" in target) throw new Error(target.reason);
  return { undo: target.compaction, mark: { v: 1, id: randomUUID(), undoes: job.undoes, tokens: target.tokens } };
}
