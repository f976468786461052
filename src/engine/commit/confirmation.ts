// Reading a fold back tests only our own reader. The agent's next reply shows whether it really took it.
import * as v from "valibot";
import { openSession } from "../../agents/open.ts";
import { calibrate } from "../../core/session/gauge.ts";
import { Store } from "../../files/store.ts";
import type { StoredProposal } from "../propose/stored-proposal.ts";
import { findFold } from "./write-fold.ts";

/** A committed fold that no reply has confirmed yet, under its session's address. */
export const receipts = new Store<{ fold: StoredProposal; lost?: boolean }>("receipts", v.any());

/** Settles the session's open receipt if the agent has replied since, or has written past the fold. */
export async function settleReceipt(file: string): Promise<"confirmed" | "lost" | undefined> {
  const receipt = await receipts.get(file);
  if (!receipt || receipt.lost) return undefined;
  const { fold } = receipt;
  const { agent, session } = await openSession(file);
  const compaction = findFold(session, fold);
  const stretch = session.stretches.find(({ mark }) => mark?.id === fold.id);
  const reply = stretch?.samples[0];
  if (compaction && !compaction.undone && stretch === session.stretches.at(-1) && !reply) return undefined;

  const growth = reply && stretch ? calibrate(session, agent.usualPrefix).scale * (reply.estimated - stretch.size) : 0;
  // Lost if the prompt is nearly as large as it would have been with no fold at all.
  const saving = fold.tokensBefore - fold.tokensAfter;
  const isUndiminished =
    !!reply && saving > 0.2 * fold.tokensBefore && reply.recorded - growth > fold.tokensBefore - saving / 4;
  const isLost = (!compaction && !agent.rewrites) || isUndiminished;
  await (isLost ? receipts.put(file, { fold, lost: true }) : receipts.remove(file));
  return isLost ? "lost" : "confirmed";
}
