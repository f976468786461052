// Earlier releases kept each part of a session's state in a folder of its own.
import { isDeepStrictEqual } from "node:util";
import * as v from "valibot";
import { DamagedFile, Store } from "../../files/store.ts";
import type { SessionState } from "./state.ts";
import { DraftSchema, HandoffSchema, type Job, JobSchema, OutcomeSchema, ReceiptSchema } from "./state.ts";

/** The first release has a draft's author and prose beside the proposal. */
const OldDraftSchema = v.pipe(
  v.looseObject({ fold: v.looseObject({}), author: v.optional(v.string()), prose: v.optional(v.string()) }),
  v.transform(({ author, prose, ...draft }): unknown =>
    prose === undefined ? draft : { ...draft, fold: { ...draft.fold, author, prose } },
  ),
  DraftSchema,
);

const OLD_FOLDERS = {
  draft: new Store("drafts", OldDraftSchema),
  handoff: new Store("handoffs", HandoffSchema),
  pending: new Store("queue", JobSchema),
  last: new Store("receipts", ReceiptSchema),
  outcome: new Store("outcomes", OutcomeSchema),
};
const PARTS = Object.keys(OLD_FOLDERS) as (keyof typeof OLD_FOLDERS)[];

/** A damaged part is reported, and stays where it is. */
export async function readOldParts(file: string, report: (error: unknown) => void): Promise<SessionState> {
  const parts: Record<string, object> = {};
  for (const name of PARTS) {
    const part = await OLD_FOLDERS[name].get(file).catch((error) => {
      if (!(error instanceof DamagedFile)) throw error;
      report(error);
    });
    if (part) parts[name] = part;
  }
  return parts;
}

export const listOldJobs = (report: (error: unknown) => void): Promise<Job[]> => OLD_FOLDERS.pending.all(report);

/** An earlier release may still run beside this one. A proposal of its whose place is taken stays until that is free. */
export async function removeOldParts(file: string, old: SessionState, state: SessionState): Promise<void> {
  const asStored = (part?: object) => JSON.parse(JSON.stringify(part ?? null));
  for (const name of PARTS) {
    const isMoved = name === "outcome" || isDeepStrictEqual(asStored(old[name]), asStored(state[name]));
    if (old[name] && isMoved) await OLD_FOLDERS[name].remove(file);
  }
}
