// Entry point: what the helper of a plug-in that rewrites requests does.
export type { AddedMessage } from "../agents/opencode/rewrite.ts";
export { logError } from "./connect/companion-log.ts";
export { answerLoaded } from "./in-agent/plugin-loaded.ts";
export { answerRewrite, findSessionAddress, type RewriteAnswer } from "./in-agent/request-rewrite.ts";
