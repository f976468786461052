// A session's compactions and pins, for the Sessions view.

import { compactionInForce } from "../../core/session/transcript.ts";
import { auditOne, readPins } from "../../engine/compact.ts";
import { openSession } from "../../engine/status.ts";
import type { CompactionInfo, Details } from "../../protocol/server.ts";

/** A huge session has a hundred compactions. Those that are not reached in this time are left for the next request. */
const AUDIT_MS = 1500;

/** A past compaction never changes. */
const verdicts = new Map<string, CompactionInfo["verdict"]>();

export async function detailsOf(file: string): Promise<Details> {
  const { agent, session } = await openSession(file);
  const newest = compactionInForce(session);
  const deadline = Date.now() + AUDIT_MS;
  const compactions = session.compactions.toReversed().map((compaction) => {
    const { id, line, time, by, undone } = compaction;
    const key = `${file} ${line} ${id}`;
    if (!verdicts.has(key) && Date.now() < deadline) verdicts.set(key, auditOne(session, compaction).verdict);
    const author = by === "agent" ? agent.name : "Foldcheck";
    return { id, time, author, undone, verdict: verdicts.get(key), inForce: compaction === newest };
  });
  return { compactions, pins: await readPins(session) };
}
