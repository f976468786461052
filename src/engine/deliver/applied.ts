// What a session shows of a job: whether it is there, and whether the agent has gone on with it.
import type { Session } from "../../agents/agent.ts";
import type { Opened } from "../../agents/open.ts";
import { calibrate } from "../../core/session/gauge.ts";
import { sumTokens } from "../../core/session/message.ts";
import {
  type Compaction,
  compactionInForce,
  type Mark,
  type Sample,
  type Stretch,
} from "../../core/session/transcript.ts";
import type { Job, Receipt } from "../lifecycle/state.ts";
import type { LockedState } from "../session-state.ts";

/** The compaction that a job made or undid. A companion may write a fold with no mark, so its text identifies it too. */
export function findCompaction({ fold, undoes }: Job | Receipt, { compactions }: Session): Compaction | undefined {
  if (!fold) return compactions.findLast(({ id }) => id === undoes);
  const isSameText = ({ mark, summary }: Compaction) => !mark && summary?.trim() === fold.summary.trim();
  return compactions.findLast((each) => each.id === fold.id || (isSameText(each) && !each.undone));
}

/** The one test of whether a fold or an undo is in the session. */
export function isApplied(job: Job | Receipt, { agent, session }: Opened): boolean {
  const compaction = findCompaction(job, session);
  if (job.fold) return !!compaction && !compaction.undone;
  // A file that is rewritten keeps no trace of an undone fold.
  return compaction ? compaction.undone : !!agent.rewrites;
}

/** The compaction in force, if it was made after the one that the job concerns. */
export function findLaterCompaction(job: Job | Receipt, session: Session): Compaction | undefined {
  const [own, inForce] = [findCompaction(job, session), compactionInForce(session)];
  const isLater = own && inForce && session.compactions.indexOf(inForce) > session.compactions.indexOf(own);
  return isLater ? inForce : undefined;
}

/** The replies since an applied job, up to the next replacement of the context. */
export function listReplies(job: Job | Receipt, session: Session): Stretch {
  const isOwn = ({ id, undoes }: Mark) => (job.fold ? id === job.fold.id : undoes === job.undoes);
  const marked = session.stretches.findLast(({ mark }) => mark && isOwn(mark));
  // What has no mark is found only while it is the newest replacement.
  const isNewest = findCompaction(job, session) && !findLaterCompaction(job, session);
  return marked ?? (isNewest ? session.stretches.at(-1) : undefined) ?? { samples: [], size: 0 };
}

/** Whether a reply's prompt is nearly the size that it would have had without the job. */
function wasBypassed(receipt: Receipt, reply: Sample, { size, mark }: Stretch, { agent, session }: Opened): boolean {
  const { scale, prefix } = calibrate(session, agent.usualPrefix);
  const { before = [], after = [] } = findCompaction(receipt, session) ?? {};
  const withJob = receipt.fold?.tokensAfter ?? mark?.tokens ?? prefix + scale * size;
  const without = receipt.fold?.tokensBefore ?? withJob - scale * (sumTokens(before) - sumTokens(after));
  // A small change cannot be told from the error of the estimate.
  if (Math.abs(withJob - without) <= 0.2 * Math.max(withJob, without)) return false;
  const recorded = reply.recorded - scale * (reply.estimated - size);
  return (recorded - without) / (withJob - without) < 1 / 4;
}

type Settlement = { as: "confirmed" | "lost" | "moot"; reason?: string };

/** `undefined` until the agent has replied, or has written past the job. */
function judgeReceipt(receipt: Receipt, opened: Opened): Settlement | undefined {
  const { agent, session } = opened;
  const remedy = agent.inEditor || session.inPanel ? "Reload the VS Code window" : "Close it";
  const lost: Settlement = { as: "lost", reason: receipt.fold ? undefined : `${remedy}, then undo again.` };
  if (!isApplied(receipt, opened)) {
    // A log's program may drop old messages, the summary among them.
    const isUndoneOrTrimmed = receipt.fold && (findCompaction(receipt, session) || agent.rewrites);
    return isUndoneOrTrimmed ? { as: "moot" } : lost;
  }
  const stretch = listReplies(receipt, session);
  const reply = stretch.samples[receipt.bypassedBy ?? 0];
  if (reply) return wasBypassed(receipt, reply, stretch, opened) ? lost : { as: "confirmed" };
  const later = findLaterCompaction(receipt, session);
  if (!later) return undefined;
  if (receipt.fold || later.mark) return { as: "moot" };
  return { as: "lost", reason: "It compacted the session again before its model had seen the history." };
}

/** An agent that bypassed a job which its file still shows takes it when it next loads the session. */
function wasTakenLate(receipt: Receipt, opened: Opened): boolean {
  const stretch = listReplies(receipt, opened.session);
  const reply = stretch.samples.at(-1);
  return !!reply && isApplied(receipt, opened) && !wasBypassed(receipt, reply, stretch, opened);
}

/** Reading a job back tests only our own reader. The agent's next reply shows whether it really took it. */
export async function settleReceipt({ state: { last }, send }: LockedState, opened: Opened): Promise<void> {
  if (!last || last.isSettled) return;
  const settlement = last.lost
    ? wasTakenLate(last, opened) && { as: "confirmed" as const }
    : judgeReceipt(last, opened);
  if (settlement) await send({ type: "settle", ...settlement });
}
