// The one way of a fold or an undo into a session: check it again, send it, read it back, and note it for the watch
// on the agent's next reply.
import type { Opened } from "../../agents/open.ts";
import { InputError } from "../../core/errors.ts";
import { explain } from "../../core/explain-error.ts";
import type { Entry } from "../../core/session/message.ts";
import { contextWithout } from "../../core/session/transcript.ts";
import type { Job } from "../lifecycle/state.ts";
import type { LockedState } from "../session-state.ts";
import { rememberOffer } from "../watch/due-offers.ts";
import { findCompaction, findLaterCompaction, isApplied, listReplies, settleReceipt } from "./applied.ts";
import { checkJob, type Work } from "./check.ts";
import { nextStep } from "./next-step.ts";
import { Refusal, type Result } from "./result.ts";

/** Takes jobs to an agent: through its file, or from inside it. */
export interface Carrier<Source extends Opened = Opened> {
  open(): Promise<Source>;
  /**
   * `waiting` if the agent cannot take the work yet, or its session will show it only later. `changed` if the agent
   * wrote since `opened` was read. With no work, the session has the job, and the agent only has to load it again.
   */
  send(work: Work | undefined, opened: Source): Promise<"written" | "waiting" | "changed">;
}

const ATTEMPTS = 5;

/**
 * Delivers a job, and stores what became of it. A queued one that fails goes back to the person with the reason; of a
 * new one, an error that is no refusal is thrown. `opened` spares the first read.
 */
export async function deliver<Source extends Opened>(
  locked: LockedState,
  job: Job,
  carrier: Carrier<Source>,
  opened?: Source,
): Promise<Result> {
  const isQueued = locked.state.pending?.id === job.id;
  try {
    const sent = await checkAndSend(locked, job, carrier, opened);
    if (sent.isWaiting) {
      if (!isQueued) await locked.send({ type: "queue", job });
      return { outcome: "queued", next: await nextStep(sent.opened, "queued") };
    }
    if (!sent.work) return await recordApplied(locked, job, sent.opened);
    const after = await carrier.open().catch(() => undefined);
    if (after) {
      await verify(locked, job, carrier, sent.opened, sent.work, after);
      return await recordApplied(locked, job, after, (sent.work.fold ?? sent.work.undo).mark.tokens);
    }
    // The next drain finds it in the session, or sends it again.
    if (!isQueued) await locked.send({ type: "queue", job });
    return { outcome: "queued", reason: "It was written, but the session could not be read back yet." };
  } catch (error) {
    if (!isQueued && !(error instanceof Refusal)) throw error;
    const reason = explain(error, job.file);
    if (isQueued) await locked.send({ type: "refuse", reason });
    return { outcome: error instanceof Refusal ? error.outcome : "kept", reason };
  }
}

async function checkAndSend<Source extends Opened>(
  { lost }: LockedState,
  job: Job,
  carrier: Carrier<Source>,
  first?: Source,
): Promise<{ opened: Source; work?: Work; isWaiting?: boolean }> {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const opened = (attempt ? undefined : first) ?? (await carrier.open());
    const work = isApplied(job, opened) ? undefined : await checkJob(job, opened);
    if (!work && !job.isRepeat) return { opened };
    lost.throwIfAborted();
    const answer = await carrier.send(work, opened);
    if (answer !== "changed") return { opened, work, isWaiting: answer === "waiting" };
  }
  throw new InputError(`Another program is writing to ${job.file}. Close that program, then try again.`);
}

const listMessageIds = (context: Entry[]): string =>
  context.flatMap(({ id, isSummary, isPrefix }) => (isSummary || isPrefix ? [] : id)).join();

/** Throws a `Refusal` unless the session now has the context that the work was to give it. */
async function verify<Source extends Opened>(
  locked: LockedState,
  job: Job,
  carrier: Carrier<Source>,
  { session: before }: Opened,
  { fold, undo }: Work,
  after: Source,
): Promise<void> {
  const { session } = after;
  if (!isApplied(job, after)) {
    throw new Refusal("The agent wrote past the change, so it is still running. Close it and try again.");
  }
  if (undo) {
    const present = new Set(session.context.map(({ content }) => content));
    if (contextWithout(before, undo.compaction).every(({ isPrefix, content }) => isPrefix || present.has(content)))
      return;
    throw new Refusal("The undo was written, but the history did not read back. Is the agent still running?");
  }
  const { id = "", summary } = findCompaction(job, session) ?? {};
  const tail = listMessageIds(before.context.slice(fold.cut));
  if (summary === fold.summary && listMessageIds(session.context).startsWith(tail)) return;
  const rollback = { id: `${job.id} undo`, file: job.file, undoes: id };
  const { isWaiting } = await checkAndSend(locked, rollback, carrier, after);
  if (isWaiting) await locked.send({ type: "queue", job: rollback });
  const remedy = isWaiting ? "its undo is queued" : "it was undone";
  throw new Refusal(`The compaction did not read back as it was proposed, so ${remedy}.`);
}

/** The job is in the session, even if a full disk or a lost lock allows no record of that. */
export async function recordApplied(locked: LockedState, job: Job, opened: Opened, tokens?: number): Promise<Result> {
  const compaction = findCompaction(job, opened.session)?.id ?? job.undoes ?? "";
  const bypassedBy = job.isRepeat ? listReplies(job, opened.session).samples.length : undefined;
  await locked.send({ type: "deliver", job, compaction, tokens, bypassedBy }).catch(() => {});
  if (job.fold) await rememberOffer(job.file, tokens ?? job.fold.tokensAfter, true).catch(() => {});
  await settleReceipt(locked, opened).catch(() => {});
  return reportApplied(job, opened, tokens);
}

export async function reportApplied(job: Job, opened: Opened, tokens = job.fold?.tokensAfter): Promise<Result> {
  if (!job.fold && findLaterCompaction(job, opened.session)) {
    return {
      outcome: "kept",
      reason: `The undo was applied, but ${opened.agent.name} has compacted the session again.`,
    };
  }
  const outcome = job.fold ? "committed" : "undone";
  return { outcome, tokens, next: await nextStep(opened, outcome) };
}
