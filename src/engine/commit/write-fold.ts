// Writes a fold to a session that no process is known to hold, and reads it back.
import type { Fold, Session } from "../../agents/agent.ts";
import { type Opened, openSession } from "../../agents/open.ts";
import { assertShallow, type Json } from "../../core/json.ts";
import type { Entry } from "../../core/session/message.ts";
import type { Compaction } from "../../core/session/transcript.ts";
import { hasRoomFor } from "../../files/records.ts";
import { isLive } from "../connect/presence.ts";
import type { StoredProposal } from "../lifecycle/records.ts";
import { fromStored, havePinsChanged, planStoredCut } from "../propose/stored-proposal.ts";
import { buildFold } from "./build-fold.ts";
import { Refusal, type Result } from "./result.ts";
import { changeSession } from "./session-writer.ts";
import { writeUndo } from "./write-undo.ts";

/** Checks an accepted proposal again, against the session as it is now. Throws a `Refusal`. */
export async function revalidate(accepted: StoredProposal, opened: Opened): Promise<Fold> {
  if (opened.session.readOnly) throw new Refusal(opened.session.readOnly);
  const plan = await planStoredCut(accepted, opened);
  if (!plan) throw new Refusal("The session has changed since this summary was made.");
  if (havePinsChanged(accepted, plan)) throw new Refusal("The pins have changed since this summary was made.");
  const fold = buildFold(fromStored(accepted, plan), accepted.id, { by: "person", verdict: accepted.verdict });
  const promised = 1 - accepted.tokensAfter / accepted.tokensBefore;
  if (promised > 0 && 1 - (fold.mark.tokens ?? 0) / plan.tokensBefore < promised / 2) {
    throw new Refusal("The session has grown so much that this compaction saves less than half of what it did.");
  }
  return fold;
}

/** An undo keeps the whole context, so it is no larger than a fold that cuts nothing. */
async function assertUndoable(session: Session, fold: Fold, records: Json[]): Promise<void> {
  const undo = await session.fold({ ...fold, cut: 0 });
  const both = [...records, ...("append" in undo ? undo.append : [])];
  assertShallow(both);
  if (hasRoomFor(session.span.end, both)) return;
  throw new Refusal(
    "This compaction could not be undone, so it was not written: Foldcheck reads at most 256 MiB in a line and 1 GiB in a file.",
  );
}

/** A companion may write a fold with no mark, so the text identifies it too. */
export const findFold = (session: Session, { id, summary }: StoredProposal): Compaction | undefined =>
  session.compactions.findLast((fold) => fold.id === id || (!fold.mark && fold.summary?.trim() === summary.trim()));

const conversationOf = (context: Entry[]): string =>
  context.flatMap(({ id, isSummary, isPrefix }) => (isSummary || isPrefix ? [] : id)).join();

/** Gives `queued` without writing if the session seems to run, unless it `isKnownClosed`. Throws a `Refusal`. */
export async function writeFold(accepted: StoredProposal, isKnownClosed = false): Promise<Result> {
  const { file } = accepted;
  const { result, tail } = await changeSession<{ result: Result; tail?: string }>(file, async (opened) => {
    const { agent, session } = opened;
    const earlier = findFold(session, accepted);
    if (earlier?.undone) throw new Refusal("This compaction has been undone.");
    if (earlier) return { value: { result: { outcome: "committed" } } };
    const fold = await revalidate(accepted, opened);
    if (!isKnownClosed && (await isLive(agent, session))) return { value: { result: { outcome: "queued" } } };
    const change = await session.fold(fold);
    if ("append" in change) await assertUndoable(session, fold, change.append);
    return {
      change,
      value: {
        result: { outcome: "committed", tokens: fold.mark.tokens },
        tail: conversationOf(session.context.slice(fold.cut)),
      },
    };
  });
  if (tail === undefined) return result;

  const { session } = await openSession(file);
  const fold = findFold(session, accepted);
  if (!fold) throw new Refusal("The agent wrote past the compaction, so it is still running. Close it and try again.");
  if (fold.summary === accepted.summary && conversationOf(session.context).startsWith(tail)) return result;
  await writeUndo(file, fold.id);
  throw new Refusal("The compaction did not read back as it was proposed, so it was undone.");
}
