import { count, type Json, text } from "../../core/json.ts";
import { appliedNotice } from "../../engine/companion.ts";
import { takeJob } from "../../engine/deliver.ts";
import { takeJobOrExplain } from "../take-job.ts";
import type { Context } from "./api.ts";
import { openHeld, tell } from "./session.ts";

/**
 * Puts a waiting fold or undo into the running Pi, if `isBetweenSteps` still holds once the job has been checked.
 * It goes straight to the session manager, from which Pi builds each request, because `context.compact` aborts a
 * running turn, and refuses a history as short as the one that an undo starts from.
 */
export async function takeWaiting(file: string, context: Context, isBetweenSteps: () => boolean): Promise<void> {
  const { sessionManager } = context;
  if (!sessionManager.buildSessionProjection || !sessionManager.appendCompaction || !isBetweenSteps()) return;
  const open = () => openHeld(context);
  const { sent: notice, refusal } = await takeJobOrExplain(file, open, async (work, { session, leaf }) => {
    const change = await (work.fold ? session.fold(work.fold) : session.undo(work.undo.compaction, work.undo.mark));
    const record: Json | undefined = "append" in change ? change.append[0] : undefined;
    if (!record || !isBetweenSteps() || sessionManager.getLeafId() !== leaf) return undefined;
    const { id, summary, firstKeptEntryId, tokensBefore, foldcheck } = record;
    const firstKept = firstKeptEntryId === id ? null : text(firstKeptEntryId);
    sessionManager.appendCompaction?.(text(summary), firstKept, count(tokensBefore), { foldcheck }, true);
    return appliedNotice(work);
  });
  if (refusal) tell(context, refusal, "warning");
  if (!notice) return;
  await takeJob(file, open, async () => {});
  tell(context, notice, "info");
}
