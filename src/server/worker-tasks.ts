// What the worker does when the watching thread has seen something happen to a session.
import { explain } from "../core/explain-error.ts";
import { compactionInForce } from "../core/session/transcript.ts";
import { auditOne, noteAgentCompaction } from "../engine/compact.ts";
import { catchUp, drain, drainAll } from "../engine/deliver.ts";
import { openSession } from "../engine/status.ts";
import type { Host } from "./host.ts";
import type { OpenHistory } from "./open-history.ts";
import type { OpenReviews } from "./open-reviews.ts";

export type WorkerTasks = ReturnType<typeof createWorkerTasks>;

export function createWorkerTasks(host: Host, reviews: OpenReviews, history: OpenHistory) {
  const told = new Set<string>();
  return {
    configure(config: Host["config"]): void {
      host.config = config;
      reviews.followAll();
    },
    follow(file: string): void {
      reviews.follow(file);
      history.follow(file);
    },
    followAll: () => reviews.followAll(),
    followStates: () => reviews.followStates(),
    drainAll: () => drainAll((error) => host.log(explain(error))),
    drain,
    catchUp,

    /** Tells the person at once when an agent has committed a summary that fails, after the time `since`. */
    async audit(file: string, since: number): Promise<void> {
      const { session } = await openSession(file);
      const compaction = compactionInForce(session);
      const key = `${file} ${compaction?.id}`;
      if (compaction?.by !== "agent" || (compaction.time ?? Infinity) < since || told.has(key)) return;
      told.add(key);
      await noteAgentCompaction(file);
      const reason = auditOne(session, compaction).findings.find(({ severity }) => severity === "error")?.message;
      if (reason) host.notify("notice", { type: "failed", file, compaction: compaction.id, reason });
    },
  };
}
