export type { StoredProposal } from "../propose/proposal-schema.ts";
export type { Outcome } from "./state.ts";
