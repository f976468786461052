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
  unwrapSummary,
  withLock,
} from "../../engine/companion.ts";
import { readConfig } from "../../engine/stored-config.ts";
import { takeJobOrExplain } from "../take-job.ts";
import { type Held, isInStep, openWhen, openWith, planFoldRows, planUndoRows } from "./message-rows.ts";
import type { Compacting, HelperAnswer, Pressure, Readiness, Replacement } from "./requests.ts";

/** Claude Code sends no request that leaves less of the window than this. */
const HEADROOM = 23_000;

/** Call with the session's lock held. A fold that lacks its label is still a fold, so a failure is only logged. */
async function planFold({ session }: Held, handles: string[], fold: Fold): Promise<Replacement> {
  await labelClaudeFold(session.file, fold).catch((error) => logError("claude-code", error));
  return planFoldRows(session, handles, fold);
}

/** Claude Code ends a turn in which it compacts a fourth time, each within this many steps of the last. */
const THRASHING_STEPS = 4;

const UNDO_WAITS =
  "The undo is applied once this session is closed: a running Claude Code cannot be given back an image, a PDF or a server's tool.";

export async function check(file: string): Promise<Readiness> {
  const open = () => openWhen(file);
  const { sent, refusal } = await takeJobOrExplain(file, open, async (work, { session }): Promise<Readiness> => {
    if (work.undo && !planUndoRows(session, [], work.undo.compaction)) return { when: "never", notice: UNDO_WAITS };
    const recent = session.stretches.slice(1).slice(-3);
    const isThrashing = recent.length === 3 && recent.every(({ samples }) => samples.length < THRASHING_STEPS);
    return { when: isThrashing ? "between-turns" : "now" };
  });
  return sent ?? { when: "never", notice: refusal };
}

/** The waiting job, if there is one that the running session can take. */
export async function take(file: string, handles: string[]): Promise<HelperAnswer | undefined> {
  const open = () => openWith(file, handles);
  const { sent, refusal } = await takeJobOrExplain(
    file,
    open,
    async (work, held): Promise<HelperAnswer | undefined> => {
      if (!isInStep(held.session, handles)) return undefined;
      const rows = work.fold
        ? await planFold(held, handles, work.fold)
        : planUndoRows(held.session, handles, work.undo.compaction);
      return rows && { outcome: "fold", ...rows, notice: appliedNotice(work) };
    },
  );
  return refusal ? { outcome: "keep", notice: refusal } : sent;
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

async function answer(held: Held, handles: string[], decision: Decision): Promise<HelperAnswer> {
  if (decision.outcome !== "fold") return decision;
  const rows = await withLock(held.session.file, () => planFold(held, handles, decision.fold));
  return { outcome: "fold", ...rows, notice: decision.notice };
}

/** Asked before Claude Code's model is, and after it with `written`. `undefined` means that the model is needed. */
export async function judge(
  file: string,
  compacting: Compacting,
  signal: AbortSignal,
): Promise<HelperAnswer | undefined> {
  const { root, handles, pressure, written, wasRefused, focus } = compacting;
  const config = await readConfig(root);
  const { maxSummaryTokens } = config;
  const isComputed = config["connectedAgents.summary"] === "record" && !written;
  if (compacting.isAhead) return isComputed ? { outcome: "keep", notice: "No model is needed." } : undefined;
  if (!written && !wasRefused && !isComputed) return undefined;
  const held = await openWith(file, handles);
  const plan = await planClaudeCut(held, written?.kept);
  const computed = isComputed && (await decideAtOnce(plan, { focus, maxSummaryTokens }));
  if (computed) return answer(held, handles, computed);
  if (!written && !wasRefused) return undefined;

  const full = !!pressure && isFull(pressure, plan.tokensBefore);
  const refused = "Claude Code's earlier summary was not used.";
  if (!written && !full) return answer(held, handles, keep(refused));
  // Having written a summary, Claude Code attaches the skills and the plan again, whatever the mod answers.
  const options = { author: held.agent.name, maxSummaryTokens, isAgentRestoring: true };
  const attempt = written ? propose(plan, { ...options, prose: unwrapSummary(written.summary) }) : refused;
  return answer(held, handles, await decide({ plan, attempt, isFull: full, maxSummaryTokens, signal }));
}
