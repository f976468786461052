// Entry point: the little that runs inside Cline's own process.
export { rewriteMessages } from "../agents/cline/rewrite.ts";
