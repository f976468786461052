// What the worker does when the watching thread has seen something happen to a session.
import { openSession } from "../agents/open.ts";
import { explain } from "../core/explain-error.ts";
import { compactionInForce } from "../core/session/transcript.ts";
import { settleReceipt } from "../engine/commit/confirmation.ts";
import { nextStep } from "../engine/commit/next-step.ts";
import { applyAll, applyJob, jobs, mend } from "../engine/commit/queue.ts";
import { auditOne } from "../engine/propose/audit.ts";
import type { Config } from "../protocol/server.ts";
import type { Host } from "./host.ts";
import type { OpenReviews } from "./open-reviews.ts";

export type WorkerTasks = ReturnType<typeof createWorkerTasks>;

export function createWorkerTasks(host: Host, reviews: OpenReviews) {
  const told = new Set<string>();
  return {
    configure(config: Config): void {
      host.config = config;
    },
    follow: (file: string) => reviews.follow(file),
    reviewBegan: (file: string) => reviews.update(file, (review) => review.start()),
    reviewEnded: (file: string) => reviews.update(file, (review) => review.expire()),
    applyAll: () => applyAll((error) => host.log(explain(error))),
    applyJob,
    mend,

    /** A companion, another window or the CLI may be what ended it, so the session itself is asked how. */
    async jobEnded(file: string, was: "fold" | "undo"): Promise<void> {
      const opened = await openSession(file);
      const { compactions, stretches } = opened.session;
      const reason = (await jobs.get(file))?.returned;
      const isApplied = was === "undo" || compactions.at(-1)?.by === "foldcheck";
      const hasNoReply = !stretches.at(-1)?.samples.length && stretches.length > 1;
      if (reason) host.notify("notice", { type: "returned", file, reason });
      if (reason || !isApplied || !hasNoReply) return reviews.conclude(file, undefined);
      const outcome = was === "fold" ? "committed" : "undone";
      reviews.conclude(file, { outcome, ...(await nextStep(opened, outcome)) });
      host.notify("notice", { type: "applied", file, isUndo: was === "undo" });
    },

    async confirm(file: string): Promise<void> {
      const result = await settleReceipt(file);
      if (result) host.log(`A committed compaction was ${result}.`);
      if (result === "lost") host.notify("notice", { type: "lost", file });
    },

    /** Tells the person at once when an agent has committed a summary that fails, after the time `since`. */
    async audit(file: string, since: number): Promise<void> {
      const { session } = await openSession(file);
      const compaction = compactionInForce(session);
      const key = `${file} ${compaction?.id}`;
      if (compaction?.by !== "agent" || (compaction.time ?? Infinity) < since || told.has(key)) return;
      told.add(key);
      const reason = auditOne(session, compaction).findings.find(({ severity }) => severity === "error")?.message;
      if (reason) host.notify("notice", { type: "failed", file, compaction: compaction.id, reason });
    },
  };
}
