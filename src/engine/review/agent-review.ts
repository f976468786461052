// Lets a companion hold the agent's own compaction while the person reviews it in an open VS Code window.
import { setTimeout as sleep } from "node:timers/promises";
import { identifyProcess, isRunning } from "../../files/processes.ts";
import { findObstacle } from "../deliver/build-fold.ts";
import type { Approval } from "../lifecycle/approval.ts";
import type { Handoff } from "../lifecycle/state.ts";
import { planCut } from "../propose/cut-plan.ts";
import type { Proposal } from "../propose/proposal.ts";
import { fromStored, toStored } from "../propose/stored-proposal.ts";
import { readState, sendEvent, withState } from "../session-state.ts";
import { findReviewer } from "./reviewers.ts";

/** `unfinished` if the person edited the summary and no answer came. Their text is then a draft. */
export type ReviewResult =
  | { outcome: "accepted"; proposal: Proposal; approval: Approval; id: string }
  | { outcome: "refused"; reason: string }
  | { outcome: "discarded" | "unfinished" | "unattended" };

const POLL_MS = 150;

/** Waits until the person answers, the window closes, time runs out or the signal aborts. */
export async function askForReview(proposal: Proposal, signal: AbortSignal): Promise<ReviewResult> {
  const { file, cwd = file } = proposal.plan.session;
  // The inspector cannot show a session that has no file.
  const reviewer = file && (await findReviewer(cwd));
  if (!reviewer) return { outcome: "unattended" };
  const { pid, start, seconds } = reviewer;
  const waiter = await identifyProcess(process.pid);
  const handoff = { fold: toStored(proposal), reviewer: pid, waiter, seconds, deadline: Date.now() + seconds * 1000 };
  await sendEvent(file, { type: "await", handoff });

  const isOpen = async (now?: Handoff) =>
    !!now && now.answer === undefined && Date.now() < now.deadline && !signal.aborted && isRunning(pid, start);
  for (;;) {
    do await sleep(POLL_MS);
    while (await isOpen((await readState(file)).handoff));
    const result = await withState(file, async ({ state, send }) => {
      // An edit may have moved the deadline at the last moment.
      if (await isOpen(state.handoff)) return undefined;
      const result = await readAnswer(proposal, state.handoff);
      const isAborted = signal.aborted || result.outcome === "refused";
      const how = isAborted ? "aborted" : result.outcome === "accepted" ? "answered" : "timed-out";
      await send({ type: "review-ended", how });
      return result;
    });
    if (result) return result;
  }
}

async function readAnswer({ plan }: Proposal, handoff: Handoff | undefined): Promise<ReviewResult> {
  if (handoff?.answer === undefined) return { outcome: handoff?.isEdited ? "unfinished" : "unattended" };
  const { fold, answer } = handoff;
  if (answer === null) return { outcome: "discarded" };
  // The plan is made again because the person may have changed the pins.
  const proposal = fromStored({ ...fold, summary: answer }, await planCut(plan, plan.cut));
  const approval: Approval = { by: "person", verdict: fold.verdict };
  const reason = findObstacle(proposal.judgement, approval);
  return reason ? { outcome: "refused", reason } : { outcome: "accepted", proposal, approval, id: fold.id };
}
