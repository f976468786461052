// Entry point: gets an accepted fold, or an undo, to its agent.
import { applyJob, applyNow, applyOnClose } from "./commit/queue.ts";

export { jobPath, takeJob } from "./commit/companion-jobs.ts";
export { type NextStep, nextStep, type WayForward } from "./commit/next-step.ts";
export { applyAgain, applyAll as drainAll, cancel, commit, undo } from "./commit/queue.ts";
export { Refusal, type Result } from "./commit/result.ts";
export { type Approval, BY_GATE } from "./lifecycle/approval.ts";

export const drain = (file: string, { isClosed = false, waitMs = 0 } = {}) =>
  isClosed ? applyNow(file) : waitMs ? applyOnClose(file, waitMs) : applyJob(file);
