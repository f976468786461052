// Entry point: what a companion needs inside its agent, beside `compact.ts`.
export type { Fold } from "../agents/agent.ts";
export { joinReminders, listLoadedTools } from "../agents/claude-code/setup.ts";
export { textOf } from "../agents/content.ts";
export { unwrapSummary } from "../agents/index.ts";
export { PLACEHOLDER as PI_UNDO_PLACEHOLDER } from "../agents/pi/write.ts";
export { withLock } from "../files/lock.ts";
export { logError } from "./connect/companion-log.ts";
export { futureAddress } from "./connect/future-address.ts";
export { useInstalledHome } from "./connect/installed-home.ts";
export { announce, withdraw } from "./connect/presence.ts";
export { appliedNotice } from "./deliver/check.ts";
export { readWaitingJob } from "./deliver/drain.ts";
export { type ClaudeSession, labelClaudeFold, openClaudeSession, openPiMemory } from "./in-agent/held-sessions.ts";
export { type Decision, decide, decideAtOnce, keep, standAside } from "./review/agent-compaction.ts";
