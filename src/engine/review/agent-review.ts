// Lets a companion hold the agent's own compaction while the person reviews it in an open VS Code window.

import { setTimeout as sleep } from "node:timers/promises";
import * as v from "valibot";
import { canonical, isWithin } from "../../files/paths.ts";
import { isRunning } from "../../files/processes.ts";
import { Store } from "../../files/store.ts";
import { identifyProcess, type ProcessId } from "../connect/presence.ts";
import { edited, type Proposal } from "../propose/proposal.ts";
import { type StoredProposal, toStored } from "../propose/stored-proposal.ts";

/** A window in which the person has turned reviews on, under its server's pid. */
export const reviewers = new Store<ProcessId & { workspaces: string[]; seconds: number }>("reviewers", v.any());

export interface Handoff {
  fold: StoredProposal;
  /** The pid of the reviewer that is to show it. */
  reviewer: number;
  /** The process that waits for the answer. */
  waiter: ProcessId;
  deadline: number;
  /** The text that the person accepted, or `null` if they discarded it. */
  answer?: string | null;
}

/** Under the session's address. */
export const handoffs = new Store<Handoff>("handoffs", v.any());

export type Review = { outcome: "accepted"; proposal: Proposal } | { outcome: "discarded" | "unattended" };

async function reviewerFor(cwd: string) {
  const place = await canonical(cwd);
  for (const reviewer of await reviewers.all()) {
    const isHere = reviewer.workspaces.some((workspace) => isWithin(workspace, place));
    if (isHere && (await isRunning(reviewer.pid, reviewer.start))) return reviewer;
  }
  return undefined;
}

/** `unattended` if no window reviews this session, the window closes, time runs out or the signal aborts. */
export async function askForReview(proposal: Proposal, signal?: AbortSignal): Promise<Review> {
  const { file, cwd = file } = proposal.plan.session;
  // The inspector cannot show a session that has no file.
  const reviewer = file && (await reviewerFor(cwd));
  if (!reviewer) return { outcome: "unattended" };
  const deadline = Date.now() + reviewer.seconds * 1000;
  const waiter = await identifyProcess(process.pid);
  await handoffs.put(file, { fold: toStored(proposal), reviewer: reviewer.pid, waiter, deadline });
  try {
    while (Date.now() < deadline && !signal?.aborted && (await isRunning(reviewer.pid, reviewer.start))) {
      await sleep(150);
      const answer = (await handoffs.get(file))?.answer;
      if (answer === undefined) continue;
      const accepted = answer === null ? undefined : edited(proposal, answer);
      return accepted?.judgement.committable ? { outcome: "accepted", proposal: accepted } : { outcome: "discarded" };
    }
    return { outcome: "unattended" };
  } finally {
    await handoffs.remove(file);
  }
}

/** False if nothing waits for the answer any more: time ran out, or the agent aborted or crashed. */
export async function answerReview(file: string, answer: string | null): Promise<boolean> {
  const handoff = await handoffs.get(file);
  if (!handoff) return false;
  const isAwaited = Date.now() < handoff.deadline && (await isRunning(handoff.waiter.pid, handoff.waiter.start));
  await (isAwaited ? handoffs.put(file, { ...handoff, answer }) : handoffs.remove(file));
  return isAwaited;
}
