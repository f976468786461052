// Reading a fold back tests only our own reader. The agent's next reply shows whether it really took it.
import { type Opened, openSession } from "../../agents/open.ts";
import { calibrate } from "../../core/session/gauge.ts";
import type { StoredProposal } from "../lifecycle/records.ts";
import type { Lifecycle } from "../lifecycle/state.ts";
import { type LockedState, withLifecycle } from "../lifecycle/update.ts";
import { findFold } from "./write-fold.ts";

/** `undefined` until the agent has replied, or has written past the fold. */
function wasTaken(fold: StoredProposal, { agent, session }: Opened): boolean | undefined {
  const compaction = findFold(session, fold);
  const stretch = session.stretches.find(({ mark }) => mark?.id === fold.id);
  const reply = stretch?.samples[0];
  if (compaction && !compaction.undone && stretch === session.stretches.at(-1) && !reply) return undefined;

  const growth = reply && stretch ? calibrate(session, agent.usualPrefix).scale * (reply.estimated - stretch.size) : 0;
  // Lost if the prompt is nearly as large as it would have been with no fold at all.
  const saving = fold.tokensBefore - fold.tokensAfter;
  const isUndiminished =
    !!reply && saving > 0.2 * fold.tokensBefore && reply.recorded - growth > fold.tokensBefore - saving / 4;
  return (!!compaction || !!agent.rewrites) && !isUndiminished;
}

/** Confirms the written fold, or marks it as lost, if the session shows which it is. */
export async function settleReceipt({ file, state, send }: LockedState, opened?: Opened): Promise<void> {
  const { receipt } = state;
  if (!receipt || receipt.lost) return;
  const isTaken = wasTaken(receipt.fold, opened ?? (await openSession(file)));
  if (isTaken !== undefined) await send({ type: isTaken ? "confirm" : "lose" });
}

/** Brings the stored state up to what has happened with no Foldcheck process looking on, and gives it. */
export const catchUp = (file: string): Promise<Lifecycle> =>
  withLifecycle(file, async (locked) => {
    await settleReceipt(locked);
    return locked.state;
  });
