// Decides what the mod answers when Claude Code compacts.

import { cutPoints } from "../../core/session/cut.ts";
import { planCut, propose } from "../../engine/compact.ts";
import {
  appliedNotice,
  type Decision,
  decide,
  decideAtOnce,
  type Fold,
  keep,
  labelClaudeFold,
  logError,
  readCompanionPreferences,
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

/** With no summary of its own Claude Code names no tail, and the last reply is what it usually keeps. */
function planClaudeCut(held: Held, keptHandles?: string[]) {
  const { context, entryIds } = held.session;
  const kept = new Set(keptHandles?.map((handle) => entryIds.get(handle)));
  const first = keptHandles
    ? context.findIndex(({ id }) => kept.has(id))
    : context.findLastIndex(({ role, isError }) => role === "assistant" && !isError);
  return planCut(held, cutPoints(context).findLast((point) => first < 0 || point <= first) ?? 0);
}

async function rule(held: Held, handles: string[], decision: Decision): Promise<Ruling> {
  if (decision.outcome !== "fold") return decision;
  const plan = await withLock(held.session.file, () => planFold(held, handles, decision.fold));
  return { outcome: "fold", plan, notice: decision.notice };
}

/** Asked before Claude Code's model is, and after it with `written`. `undefined` means that the model is needed. */
export async function judge(file: string, compacting: Compacting, signal: AbortSignal): Promise<Ruling | undefined> {
  const { handles, pressure, written, wasRefused, focus } = compacting;
  const { summary, maxSummaryTokens } = await readCompanionPreferences();
  const isComputed = summary === "record" && !written;
  if (compacting.isAhead) return isComputed ? { outcome: "keep", notice: "No model is needed." } : undefined;
  if (!written && !wasRefused && !isComputed) return undefined;
  const held = await openWith(file, handles);
  const plan = await planClaudeCut(held, written?.kept);
  const computed = isComputed && (await decideAtOnce(plan, { focus, maxSummaryTokens }));
  if (computed) return rule(held, handles, computed);
  if (!written && !wasRefused) return undefined;

  const full = !!pressure && isFull(pressure, plan.tokensBefore);
  const refused = "Claude Code's earlier summary was not used.";
  if (!written && !full) return rule(held, handles, keep(refused));
  const attempt = written
    ? propose(plan, { prose: unwrapSummary(written.summary), author: held.agent.name, maxSummaryTokens })
    : refused;
  return rule(held, handles, await decide({ plan, attempt, isFull: full, maxSummaryTokens, signal }));
}
