// Entry point: gets an accepted fold, or an undo, to its agent.

export { findAccess, isWritable } from "./deliver/access.ts";
export { isApplied } from "./deliver/applied.ts";
export { catchUp, drain, drainAll, jobPath, listUnfinished, openMended, takeJob } from "./deliver/drain.ts";
export { type NextStep, nextStep, type WayForward } from "./deliver/next-step.ts";
export type { Result } from "./deliver/result.ts";
export { applyAgain, cancel, commit, previewUndo, type SubmitOptions, undo } from "./deliver/submit.ts";
export { type Approval, BY_GATE } from "./lifecycle/approval.ts";
