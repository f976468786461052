// Decides what the mod answers when Claude Code compacts.

import { cutPoints } from "../../core/session/cut.ts";
import { planCut, propose } from "../../engine/compact.ts";
import {
  appliedNotice,
  decide,
  type Fold,
  keep,
  labelClaudeFold,
  logError,
  takeJob,
  unwrapSummary,
  withLock,
} from "../../engine/companion.ts";
import { foldPlan, type Held, isInStep, openWith, undoPlan } from "./message-rows.ts";
import type { Compacting, Plan, Pressure, Ruling } from "./requests.ts";

/** Claude Code sends no request that leaves less of the window than this. */
const HEADROOM = 23_000;

/** Call with the session's lock held. A fold that lacks its label is still a fold, so a failure is only logged. */
async function planFold({ session }: Held, handles: string[], fold: Fold): Promise<Plan> {
  await labelClaudeFold(session.file, fold).catch((error) => logError("claude-code", error));
  return foldPlan(session, handles, fold.cut, fold.summary);
}

/** The waiting job, if there is one that the running session can take. */
export function take(file: string, handles: string[]): Promise<Ruling | undefined> {
  const open = () => openWith(file, handles);
  return takeJob(file, open, async (work, held): Promise<Ruling | undefined> => {
    if (!isInStep(held.session, handles)) return undefined;
    const plan = work.fold
      ? await planFold(held, handles, work.fold)
      : undoPlan(held.session, handles, work.undo.compaction);
    return plan && { outcome: "fold", plan, notice: appliedNotice(work) };
  });
}

/** A compaction that starts well under the threshold is Claude Code's answer to a request that was too long. */
function isFull({ tokens, window, threshold = window, hasOverflowed }: Pressure, measured: number): boolean {
  const fill = Math.max(tokens, measured);
  return hasOverflowed || fill >= window - HEADROOM || fill < 0.9 * threshold;
}

export async function judge(file: string, { handles, pressure, written }: Compacting, signal: AbortSignal) {
  const held = await openWith(file, handles);
  const { context, entryIds } = held.session;
  const points = cutPoints(context);
  // With no summary of its own Claude Code names no tail, and the last reply is what it usually keeps.
  const kept = new Set(written?.kept.map((handle) => entryIds.get(handle)));
  const first = written
    ? context.findIndex(({ id }) => kept.has(id))
    : context.findLastIndex(({ role, isError }) => role === "assistant" && !isError);
  const cutPlan = await planCut(held, points.findLast((point) => first < 0 || point <= first) ?? 0);
  const full = !!pressure && isFull(pressure, cutPlan.tokensBefore);
  const refused = "Claude Code's earlier summary was not used.";
  const attempt = written
    ? propose(cutPlan, { prose: unwrapSummary(written.summary), author: held.agent.name })
    : refused;
  const decision = written || full ? await decide({ plan: cutPlan, attempt, isFull: full, signal }) : keep(refused);
  if (decision.outcome !== "fold") return decision satisfies Ruling;
  const plan = await withLock(file, () => planFold(held, handles, decision.fold));
  return { outcome: "fold", plan, notice: decision.notice } satisfies Ruling;
}
