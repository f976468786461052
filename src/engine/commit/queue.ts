import type { Session } from "../../agents/agent.ts";
import { claudeCode } from "../../agents/claude-code/index.ts";
import { isApplied } from "../deliver/applied.ts";
import { drain } from "../deliver.ts";
import type { Job } from "../lifecycle/state.ts";

export { applyAgain, cancel, commit, drainAll as applyAll, undo } from "../deliver.ts";
export const applyJob = (file: string) => drain(file);
export const applyNow = (file: string) => drain(file, { isClosed: true });
export const applyOnClose = (file: string, waitMs: number) => drain(file, { waitMs });
export const isDone = (job: Job, session: Session) => isApplied(job, { agent: claudeCode, session });
