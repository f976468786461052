// Entry point: what an agent's hook does.

export { logError } from "./connect/companion-log.ts";
export { answerHook } from "./in-agent/hook.ts";
