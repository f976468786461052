// Hands a companion the folds and undos that were queued for its running session.
import type { Fold, Session } from "../../agents/agent.ts";
import type { Opened } from "../../agents/open.ts";
import { explain } from "../../core/explain-error.ts";
import type { Job } from "../lifecycle/records.ts";
import { waitingJob } from "../lifecycle/state.ts";
import { jobs } from "../lifecycle/stores.ts";
import { withLifecycle } from "../lifecycle/update.ts";
import { recordWritten } from "./queue.ts";
import { findFold, revalidate } from "./write-fold.ts";
import { planUndo, type Undo } from "./write-undo.ts";

export type Work = { fold: Fold; undo?: undefined } | { undo: Undo; fold?: undefined };

export const appliedNotice = ({ fold }: Work): string =>
  fold ? "Compacted with the summary that you accepted." : "The compaction was undone.";

export const readWaitingJob = async (file: string): Promise<Job | undefined> =>
  waitingJob({ job: await jobs.get(file) });

/** Where a job for the session appears, for a companion that can only watch a path. */
export const jobPath = (file: string): string => jobs.pathOf(file);

/**
 * Checks the session's waiting job again and hands it to `deliver`, under the lock, so that a cancel comes wholly
 * before or after. A job leaves the queue only when a later call finds it in the session; one that no longer fits
 * is sent back.
 */
export async function takeJob<Source extends Opened, Delivered>(
  file: string,
  open: () => Promise<Source>,
  deliver: (work: Work, opened: Source) => Promise<Delivered>,
): Promise<Delivered | undefined> {
  if (!(await readWaitingJob(file))) return undefined;
  return withLifecycle(file, async (locked) => {
    const job = waitingJob(locked.state);
    if (!job) return undefined;
    try {
      const opened = await open();
      if (isDone(job, opened.session)) return void (await recordWritten(locked, job));
      const work = job.fold ? { fold: await revalidate(job.fold, opened) } : { undo: planUndo(opened, job.undoes) };
      return await deliver(work, opened);
    } catch (error) {
      return void (await locked.send({ type: "refuse", reason: explain(error, file) }));
    }
  });
}

export const isDone = (job: Job, session: Session): boolean =>
  job.fold ? !!findFold(session, job.fold) : !!session.compactions.find(({ id }) => id === job.undoes)?.undone;
