// Writes a fold or an undo to a session that no process is known to hold, and reads it back.
import { randomUUID } from "node:crypto";
import type { Session } from "../../agents/agent.ts";
import { type Opened, openSession } from "../../agents/open.ts";
import { calibrate, estimate } from "../../core/session/gauge.ts";
import type { Entry } from "../../core/session/message.ts";
import { type Compaction, compactionInForce, contextWithout } from "../../core/session/transcript.ts";
import { foldcheckHome } from "../../files/paths.ts";
import { isLive } from "../connect/presence.ts";
import { tokensAfter } from "../propose/cut-plan.ts";
import type { Proposal } from "../propose/proposal.ts";
import { buildFold, revalidate, type StoredProposal } from "../propose/stored-proposal.ts";
import { changeSession } from "./session-writer.ts";

export interface Result {
  outcome: "committed" | "queued" | "kept" | "nothing-to-do" | "undone";
  /** Why nothing was written, or what the person should know. */
  reason?: string;
  /** The proposal no longer fits the session, and has to be made again. */
  stale?: boolean;
  /** The estimated size of the new context. */
  tokens?: number;
}

const SEVERITY = { pass: 0, lossy: 1, fail: 2 };
const RUNNING: Result = { outcome: "queued" };
const kept = (reason: string, stale = false): Result => ({ outcome: "kept", reason, stale });

/** Checks an accepted fold again, against the session as it is now. Gives the proposal, or why it cannot go ahead. */
export async function recheck(ticket: StoredProposal, opened: Opened): Promise<Proposal | Result> {
  if (opened.session.readOnly) return kept(opened.session.readOnly);
  const proposal = await revalidate(ticket, opened);
  if (!proposal) return kept("The session has changed since this summary was made.", true);
  const { plan, judgement, summary } = proposal;
  if (!judgement.committable) {
    const errors = judgement.findings.filter(({ severity }) => severity === "error");
    return kept(`This summary cannot be committed, even with approval. ${errors[0]?.message ?? ""}`.trim());
  }
  if (SEVERITY[judgement.verdict] > SEVERITY[ticket.verdict]) {
    return kept(`The verdict has changed from ${ticket.verdict} to ${judgement.verdict}.`, true);
  }
  const promised = 1 - ticket.tokensAfter / ticket.tokensBefore;
  if (promised > 0 && 1 - tokensAfter(plan, summary) / plan.tokensBefore < promised / 2) {
    return kept("The session has grown so much that this compaction saves less than half of what it did.", true);
  }
  return proposal;
}

/** A companion may write a fold with no mark, so the text identifies it too. */
export const findFold = (session: Session, { id, summary }: StoredProposal): Compaction | undefined =>
  session.compactions.findLast((fold) => fold.id === id || (!fold.mark && fold.summary?.trim() === summary.trim()));

const conversationOf = (context: Entry[]): string =>
  context.flatMap(({ id, isSummary, isPrefix }) => (isSummary || isPrefix ? [] : id)).join();

/** Gives `queued` without writing if the session is running. */
export async function writeFold(ticket: StoredProposal): Promise<Result> {
  let result: Result = RUNNING;
  let tail: Entry[] = [];
  const wrote = await changeSession(ticket.file, async (opened) => {
    const { agent, session } = opened;
    const earlier = findFold(session, ticket);
    const repeated: Result = earlier?.undone
      ? kept("This compaction has been undone.", true)
      : { outcome: "committed" };
    const checked = earlier ? repeated : await recheck(ticket, opened);
    result = "outcome" in checked ? checked : RUNNING;
    if ("outcome" in checked || (await isLive(agent, session))) return undefined;
    const fold = buildFold(checked, ticket.id);
    tail = session.context.slice(ticket.cut);
    result = { outcome: "committed", tokens: fold.mark.tokens };
    return session.fold(fold);
  });
  if (!wrote) return result;

  const { session } = await openSession(ticket.file);
  const fold = findFold(session, ticket);
  if (fold?.summary === ticket.summary && conversationOf(session.context).startsWith(conversationOf(tail)))
    return result;
  if (!fold) return kept("The agent wrote past the compaction, so it is still running. Close it and try again.");
  await writeUndo(ticket.file, fold.id);
  return kept("The compaction did not read back as it was proposed, so it was undone.");
}

/** The compaction that an undo would reverse, with the estimated size of the context afterwards. */
export function undoable(opened: Opened): { compaction: Compaction; tokens: number } | Result {
  const { agent, session } = opened;
  const compaction = compactionInForce(session);
  if (!compaction) {
    const lacksOriginal = agent.rewrites && session.partial;
    const reason = lacksOriginal
      ? `The history behind this log's summary is not in ${foldcheckHome()}: the summary was edited, or made elsewhere.`
      : "This session has no compaction in force.";
    return { outcome: "nothing-to-do", reason };
  }
  if (session.readOnly) return kept(session.readOnly);
  if (!compaction.before.length) return kept("The history from before this compaction is not in the session's file.");
  return { compaction, tokens: sizeOf(contextWithout(session, compaction), opened) };
}

/** Counts on from the newest reply that was sent this very history, whose recorded size beats any estimate. */
function sizeOf(context: Entry[], { agent, session }: Opened): number {
  const calibration = calibrate(session, agent.usualPrefix);
  const samples = new Map(session.stretches.flatMap(({ samples }) => samples.map((each) => [each.entryId, each])));
  let { prefix } = calibration;
  let size = 0;
  for (const { id, tokens } of context) {
    const sample = samples.get(id);
    if (sample?.estimated === size) prefix = sample.recorded - calibration.scale * size;
    size += tokens;
  }
  return estimate(context, { ...calibration, prefix });
}

/** An agent that is told a higher fill would compact again before its model had seen the restored history. */
async function quietFill({ agent, session }: Opened): Promise<number> {
  const { window, compactsAt } = await agent.limits(session);
  return Math.round(0.8 * (compactsAt(session.window ?? window) ?? Infinity));
}

/** Reverses the compaction with this id if it is still the newest in force. Gives `queued` as `writeFold` does. */
export async function writeUndo(file: string, compactionId: string): Promise<Result> {
  const id = randomUUID();
  let result: Result = RUNNING;
  let restored: Entry[] = [];
  const wrote = await changeSession(file, async (opened) => {
    const { agent, session } = opened;
    const target = undoable(opened);
    result = RUNNING;
    if ("outcome" in target) result = target;
    else if (target.compaction.id !== compactionId) result = kept("That compaction is no longer the newest in force.");
    else if (!(await isLive(agent, session))) {
      restored = contextWithout(session, target.compaction);
      result = { outcome: "undone", tokens: target.tokens };
      const mark = { v: 1, id, undoes: compactionId, tokens: target.tokens };
      return session.undo(target.compaction, mark, Math.min(target.tokens, await quietFill(opened)));
    }
    return undefined;
  });
  if (!wrote) return result;

  const present = new Set((await openSession(file)).session.context.map((entry) => entry.content));
  const isBack = restored.every((entry) => entry.isPrefix || present.has(entry.content));
  return isBack ? result : kept("The undo was written, but the history did not read back. Is the agent still running?");
}
