// Checks a job against the session as it is at the moment of delivery, and works out what to send.
import { randomUUID } from "node:crypto";
import type { Fold } from "../../agents/agent.ts";
import type { Opened } from "../../agents/open.ts";
import { calibrate, estimate } from "../../core/session/gauge.ts";
import type { Entry } from "../../core/session/message.ts";
import { type Compaction, compactionInForce, contextWithout, type Mark } from "../../core/session/transcript.ts";
import { foldcheckHome } from "../../files/paths.ts";
import type { Job } from "../lifecycle/state.ts";
import type { StoredProposal } from "../propose/proposal-schema.ts";
import { fromStored, havePinsChanged, planStoredCut } from "../propose/stored-proposal.ts";
import { findCompaction } from "./applied.ts";
import { buildFold } from "./build-fold.ts";
import { Refusal } from "./result.ts";

export interface Undo {
  compaction: Compaction;
  /** Its `tokens` is the estimated size of the context afterwards. */
  mark: Mark & { tokens: number };
}

export type Work = { fold: Fold; undo?: undefined } | { undo: Undo; fold?: undefined };

export const appliedNotice = ({ fold }: Work): string =>
  fold ? "Compacted with the summary that you accepted." : "The compaction was undone.";

/** Throws a `Refusal` if the job no longer fits. */
export async function checkJob(job: Job, opened: Opened): Promise<Work> {
  if (!job.fold) return { undo: planUndo(opened, job.undoes) };
  if (findCompaction(job, opened.session)) throw new Refusal("This compaction has been undone.");
  return { fold: await checkFold(job.fold, opened) };
}

async function checkFold(accepted: StoredProposal, opened: Opened): Promise<Fold> {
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

/** The undo of the newest compaction in force, which has to be `compactionId` if that is given. Throws a `Refusal`. */
export function planUndo(opened: Opened, compactionId?: string): Undo {
  const { agent, session } = opened;
  const compaction = compactionInForce(session);
  if (!compaction) {
    const lacksOriginal = agent.rewrites && session.partial;
    const reason = lacksOriginal
      ? `The history behind this log's summary is not in ${foldcheckHome()} for certain: the summary was edited, made elsewhere, or given to several logs. \`foldcheck originals\` lists what is stored.`
      : "This session has no compaction in force.";
    throw new Refusal(reason, "nothing-to-do");
  }
  if (compactionId && compaction.id !== compactionId) {
    throw new Refusal("That compaction is no longer the newest in force.");
  }
  const isExcused = compaction.by === "foldcheck" && session.readOnly === session.unknownShape;
  if (session.readOnly && !isExcused) throw new Refusal(session.readOnly);
  if (!compaction.before.length) {
    throw new Refusal("The history from before this compaction is not in the session's file.");
  }
  const tokens = estimateRestored(contextWithout(session, compaction), opened);
  return { compaction, mark: { v: 1, id: randomUUID(), undoes: compaction.id, tokens } };
}

/** Counts on from the newest reply that was sent this very history, whose recorded size beats any estimate. */
function estimateRestored(context: Entry[], { agent, session }: Opened): number {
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
