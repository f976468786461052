// Entry point: finds and reads sessions, and tells how full they are. `status` loads this alone, so it stays small.
export type { Session } from "../agents/agent.ts";
export { agents } from "../agents/index.ts";
export { type Opened, openSession } from "../agents/open.ts";
export { canonical } from "../files/paths.ts";
export { readCapacity } from "./capacity.ts";
export type { Outcome, Phase } from "./lifecycle/state.ts";
export { collect, findSessions, placesSearched, resolveAddress } from "./watch/discovery.ts";
export { LISTED_TOGETHER, readListed } from "./watch/listing.ts";
export { findCurrentSession, locateSession } from "./watch/locate.ts";
export { readPricing } from "./watch/pricing.ts";
export { readStateSummary, type StateSummary } from "./watch/state-summary.ts";
export { readStatus, type Status } from "./watch/status.ts";
export { readFromEnd } from "./watch/tail-reader.ts";
