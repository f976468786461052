import * as v from "valibot";
import { Store } from "../../files/store.ts";
import type { StoredProposal } from "../propose/stored-proposal.ts";

/** A proposal under review, kept so that edits and a model's answer survive a reload. Under the session's address. */
export const drafts = new Store<{ fold: StoredProposal; edits: string[]; author: string; prose?: string }>(
  "drafts",
  v.any(),
);
