// Entry point: continues a session as a new one, in the same agent or another.
export { ContinuationReview } from "./continue/continuation-review.ts";
export { commitContinuation, continuationKey, sourceOfKey } from "./continue/create-session.ts";
export { agentOf, creatingAgents, type Destination } from "./continue/destinations.ts";
export { planContinuation, proposeContinuation } from "./continue/plan.ts";
