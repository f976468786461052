// Carries a job through the session's own files: at once if it is closed, and by the agent's route if it runs.
import type { Change } from "../../agents/agent.ts";
import type { Opened } from "../../agents/open.ts";
import { assertShallow } from "../../core/json.ts";
import { hasRoomFor } from "../../files/records.ts";
import { findAccess, isWritable } from "./access.ts";
import type { Work } from "./check.ts";
import type { Carrier } from "./deliver.ts";
import { Refusal } from "./result.ts";
import { readForWrite, type Seen, writeChange } from "./session-writer.ts";

/** `isClosed` is someone's word that the session is closed. It overrules every sign but the agent's own answer. */
export const carryByFile = (file: string, isClosed = false): Carrier<Seen> => ({
  open: () => readForWrite(file),
  async send(work, seen) {
    const { agent, session } = seen;
    const access = await findAccess(agent, session);
    if (!isWritable(access) && !(isClosed && access.type === "closed")) return "waiting";
    const change = work && (await planChange(work, seen));
    let isWritten = true;
    const write = async (path?: string) => {
      if (change) isWritten = await writeChange(seen, change, { path, isJournalOptional: !!work?.undo });
    };
    const borrow = access.type === "open" && agent.route?.borrow;
    if (!borrow) await write();
    else if (!(await borrow(session, write))) return "waiting";
    if (isWritten && work) await agent.route?.afterWrite?.(session, (work.fold ?? work.undo).mark);
    return isWritten ? "written" : "changed";
  },
});

export async function planChange({ fold, undo }: Work, { agent, session }: Opened): Promise<Change> {
  if (undo) {
    // An agent that is told a higher fill would compact again before its model had seen the restored history.
    const { window, compactsAt } = await agent.limits(session);
    const quiet = Math.round(0.8 * (compactsAt(session.window ?? window) ?? Infinity));
    return session.undo(undo.compaction, undo.mark, Math.min(undo.mark.tokens, quiet));
  }
  const change = await session.fold(fold);
  if (!("append" in change)) return change;
  // An undo keeps the whole context, so it is no larger than a fold that cuts nothing.
  const reverse = await session.fold({ ...fold, cut: 0 });
  const both = [...change.append, ...("append" in reverse ? reverse.append : [])];
  assertShallow(both);
  if (hasRoomFor(session.span.end, both)) return change;
  throw new Refusal(
    "This compaction could not be undone, so it was not written: Foldcheck reads at most 256 MiB in a line and 1 GiB in a file.",
  );
}
