// Writes an undo to a session that no process is known to hold, and reads it back.
import { randomUUID } from "node:crypto";
import { type Opened, openSession } from "../../agents/open.ts";
import { calibrate, estimate } from "../../core/session/gauge.ts";
import type { Entry } from "../../core/session/message.ts";
import { type Compaction, compactionInForce, contextWithout, type Mark } from "../../core/session/transcript.ts";
import { foldcheckHome } from "../../files/paths.ts";
import { digest } from "../../files/store.ts";
import { isLive } from "../connect/presence.ts";
import { Refusal, type Result } from "./result.ts";
import { changeSession } from "./session-writer.ts";

export interface Undo {
  compaction: Compaction;
  /** Its `tokens` is the estimated size of the context afterwards. */
  mark: Mark & { tokens: number };
}

/** The undo of the newest compaction in force, which has to be `compactionId` if that is given. Throws a `Refusal`. */
export function planUndo(opened: Opened, compactionId?: string): Undo {
  const { agent, session } = opened;
  const compaction = compactionInForce(session);
  if (!compaction) {
    const lacksOriginal = agent.rewrites && session.partial;
    const reason = lacksOriginal
      ? `The history behind this log's summary is not in ${foldcheckHome()}: the summary was edited, or made elsewhere.`
      : "This session has no compaction in force.";
    throw new Refusal(reason, "nothing-to-do");
  }
  const isExcused = compaction.by === "foldcheck" && session.readOnly === session.unknownShape;
  if (session.readOnly && !isExcused) throw new Refusal(session.readOnly);
  if (!compaction.before.length) {
    throw new Refusal("The history from before this compaction is not in the session's file.");
  }
  if (compactionId && compaction.id !== compactionId) {
    throw new Refusal("That compaction is no longer the newest in force.");
  }
  const tokens = sizeOf(contextWithout(session, compaction), opened);
  return { compaction, mark: { v: 1, id: randomUUID(), undoes: compaction.id, tokens } };
}

/** Counts on from the newest reply that was sent this very history, whose recorded size beats any estimate. */
function sizeOf(context: Entry[], { agent, session }: Opened): number {
  const calibration = calibrate(session, agent.usualPrefix);
  const samples = new Map(session.stretches.flatMap(({ samples }) => samples.map((each) => [each.entryId, each])));
  let { prefix } = calibration;
  let size = 0;
  for (const { id, tokens } of context) {
    const sample = samples.get(id);
    if (sample?.estimated === size) prefix = sample.recorded - calibration.scale * size;
    size += tokens;
  }
  return estimate(context, { ...calibration, prefix });
}

/** An agent that is told a higher fill would compact again before its model had seen the restored history. */
async function quietFill({ agent, session }: Opened): Promise<number> {
  const { window, compactsAt } = await agent.limits(session);
  return Math.round(0.8 * (compactsAt(session.window ?? window) ?? Infinity));
}

/** Unlike the messages, these take little memory while the session is read back. */
const digestsOf = (context: Entry[]): string[] =>
  context.flatMap(({ isPrefix, content }) => (isPrefix ? [] : digest(content)));

/** Gives `queued` without writing as `writeFold` does. Throws a `Refusal`. */
export async function writeUndo(file: string, compactionId: string, isKnownClosed = false): Promise<Result> {
  const written = await changeSession(file, async (opened) => {
    const { agent, session } = opened;
    const { compaction, mark } = planUndo(opened, compactionId);
    if (!isKnownClosed && (await isLive(agent, session))) return { value: undefined };
    return {
      change: await session.undo(compaction, mark, Math.min(mark.tokens, await quietFill(opened))),
      isJournalOptional: true,
      value: { restored: digestsOf(contextWithout(session, compaction)), tokens: mark.tokens },
    };
  });
  if (!written) return { outcome: "queued" };

  const present = new Set(digestsOf((await openSession(file)).session.context));
  if (written.restored.every((each) => present.has(each))) return { outcome: "undone", tokens: written.tokens };
  throw new Refusal("The undo was written, but the history did not read back. Is the agent still running?");
}
