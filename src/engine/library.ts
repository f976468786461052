// Entry point: judges and composes summaries of messages that are held in memory, with no session and no stored state.
export { entriesOf } from "../agents/chat/messages.ts";
export { summaryLike } from "../agents/chat/shapes.ts";
export { draftSummary } from "./propose/checked-summary.ts";
export { type GateInput, leavingTokens, prepareGateInput } from "./propose/gate-input.ts";
