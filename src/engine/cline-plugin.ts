// Entry point: the little that runs inside Cline's own process.
export { makeMessageBuilder } from "../agents/cline/rewrite.ts";
