// Carries on with what waits for a session: a torn write, the watch on the agent's next reply, and the queued job.
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { type Opened, openSession } from "../../agents/open.ts";
import { compactionInForce } from "../../core/session/transcript.ts";
import { findCompanion } from "../connect/presence.ts";
import { type Job, type SessionState, waitingJob } from "../lifecycle/state.ts";
import { type LockedState, listWaiting, readState, states, withState } from "../session-state.ts";
import { findAccess, isWritable } from "./access.ts";
import { settleReceipt } from "./applied.ts";
import type { Work } from "./check.ts";
import { type Carrier, deliver } from "./deliver.ts";
import { carryByFile } from "./file-carrier.ts";
import type { Result } from "./result.ts";
import { journal, readForWrite, type Seen } from "./session-writer.ts";

const POLL_MS = 100;

export interface DrainOptions {
  /** The person or a hook says that the session is closed. A living companion proves otherwise. */
  isClosed?: boolean;
  /** How long to wait for the agent to close, or to be ready. */
  waitMs?: number;
}

/** Gives what became of the queued job, if there was one. A fold that no longer fits goes back for review. */
export async function drain(file: string, { isClosed, waitMs }: DrainOptions = {}): Promise<Result | undefined> {
  if (waitMs && !(await waitUntilWritable(file, waitMs))) return undefined;
  const carrier = carryByFile(file, isClosed && !(await findCompanion(file)));
  return withState(file, async (locked) => {
    // If the session cannot be read, a waiting job is sent back with that as its reason.
    const opened = await readMended(locked).catch((error) => {
      if (!waitingJob(locked.state)) throw error;
      return undefined;
    });
    if (opened) await settleReceipt(locked, opened);
    return deliverWaiting(locked, carrier, opened);
  });
}

/** Completes a write of ours that was torn if it can, and else undoes it. */
async function readMended(locked: LockedState): Promise<Seen> {
  const { file } = locked;
  const seen = await readForWrite(file);
  const torn = seen.session.torn && compactionInForce(seen.session);
  if (!torn || waitingJob(locked.state)) return seen;
  await deliver(locked, { id: randomUUID(), file, undoes: torn.id }, carryByFile(file), seen);
  return readForWrite(file);
}

/** Reads a session for a proposal that is to be committed at once. */
export const openMended = (file: string): Promise<Seen> => withState(file, readMended);

async function deliverWaiting<Source extends Opened>(locked: LockedState, carrier: Carrier<Source>, opened?: Source) {
  const job = waitingJob(locked.state);
  const result = job && (await deliver(locked, job, carrier, opened));
  const next = job?.isUndoNext && result?.outcome === "committed" && waitingJob(locked.state);
  return next ? deliver(locked, next, carrier) : result;
}

async function waitUntilWritable(file: string, waitMs: number): Promise<boolean> {
  const { agent, session } = await openSession(file);
  // A window saves its own chats as it closes, over whatever was appended.
  if (agent.inEditor) return false;
  for (const deadline = Date.now() + waitMs; Date.now() < deadline; await sleep(POLL_MS)) {
    if (isWritable(await findAccess(agent, session))) return true;
  }
  return false;
}

/** The sessions that have a waiting job or a torn write. */
export async function listUnfinished(report: (error: unknown) => void): Promise<string[]> {
  const torn = (await journal.all(report)).map(({ file }) => file);
  return [...new Set([...torn, ...(await listWaiting(report))])];
}

/** What a start has to catch up on. */
export async function drainAll(report: (error: unknown) => void): Promise<({ file: string } & Result)[]> {
  const results: ({ file: string } & Result)[] = [];
  for (const file of await listUnfinished((error) => report(error))) {
    const result = await drain(file).catch((error) => (error.code === "ENOENT" ? journal.remove(file) : report(error)));
    if (result) results.push({ file, ...result });
  }
  return results;
}

/**
 * The drain of a companion, which `send` carries the job for. It runs under the lock, so a cancel comes wholly before
 * or after. The job leaves the queue only when a later call finds it in the session.
 */
export async function takeJob<Source extends Opened, Sent>(
  file: string,
  open: () => Promise<Source>,
  send: (work: Work, opened: Source) => Promise<Sent>,
): Promise<Sent | undefined> {
  let sent: Sent | undefined;
  await drainWith(file, () => ({
    open,
    async send(work, opened) {
      if (work) sent = await send(work, opened);
      return work ? "waiting" : "written";
    },
  }));
  return sent;
}

/** Takes no lock unless a job waits, since companions ask often. */
export async function drainWith<Source extends Opened>(file: string, carry: (locked: LockedState) => Carrier<Source>) {
  return (await readWaitingJob(file)) && withState(file, (locked) => deliverWaiting(locked, carry(locked)));
}

export const readWaitingJob = async (file: string): Promise<Job | undefined> => waitingJob(await readState(file));

/** The file whose `pending` is the session's job, for a companion that can only watch a path. */
export const jobPath = (file: string): string => states.pathOf(file);

/** Brings the stored state up to what has happened with no Foldcheck process looking on. The session is only read. */
export const catchUp = (file: string): Promise<SessionState> =>
  withState(file, async (locked) => {
    const { last } = locked.state;
    if (last && !last.isSettled) await settleReceipt(locked, await openSession(file));
    return locked.state;
  });
