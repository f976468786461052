import { Store } from "../files/store.ts";
import type { Ticket } from "./ticket.ts";

/** A proposal under review, kept so that edits and a model's answer survive a reload. Under the session's address. */
export const drafts = new Store<{ fold: Ticket; edits: string[]; author: string; prose?: string }>("drafts");
