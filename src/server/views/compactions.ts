// A session's compactions, for the Sessions view and the picker.

import { listSavings, measureCompaction } from "../../core/cost/savings.ts";
import { calibrate } from "../../core/session/gauge.ts";
import { compactionInForce } from "../../core/session/transcript.ts";
import { auditOne, readPins } from "../../engine/compact.ts";
import { openSession } from "../../engine/status.ts";
import type { CompactionInfo } from "../../protocol/server.ts";
import { authorOf } from "./labels.ts";

/** A huge session has a hundred compactions. Those that are not reached in this time are left for the next request. */
const AUDIT_MS = 1500;

/** A past compaction never changes, but the pins that it is held to can. */
const verdicts = new Map<string, CompactionInfo["verdict"]>();

/** Newest first. */
export async function listCompactions(file: string): Promise<CompactionInfo[]> {
  const opened = await openSession(file);
  const { session } = opened;
  const newest = compactionInForce(session);
  const pins = await readPins(session);
  const calibration = calibrate(session, opened.agent.usualPrefix);
  const deadline = Date.now() + AUDIT_MS;
  return session.compactions.toReversed().map((compaction) => {
    const { id, line, time, by, undone } = compaction;
    const key = JSON.stringify([file, line, id, pins]);
    if (!verdicts.has(key) && Date.now() < deadline) verdicts.set(key, auditOne(session, compaction, pins).verdict);
    const author = authorOf(compaction, opened);
    const savings = undone ? [] : listSavings(measureCompaction(session, compaction, calibration));
    return { id, line, savings, time, by, author, undone, verdict: verdicts.get(key), inForce: compaction === newest };
  });
}
