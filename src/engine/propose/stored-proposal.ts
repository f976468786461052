// Turns a proposal into the form that is stored, and takes it up again against the session as it is then.
import { createHash, randomUUID } from "node:crypto";
import type { Opened } from "../../agents/open.ts";
import { oncePer } from "../../core/memo.ts";
import type { Entry } from "../../core/session/message.ts";
import type { Config } from "../config.ts";
import { type CutPlan, planCut, tokensAfter } from "./cut-plan.ts";
import { judgeSummary, type Proposal } from "./proposal.ts";
import { pickOrigin, type StoredProposal } from "./proposal-schema.ts";

/** The tail counts by its ids alone, because its newest reply may still be growing. */
function hashContext(context: Entry[], cut: number, length: number): string {
  const hash = createHash("sha256");
  context.slice(0, length).forEach(({ id, content, tokens }, index) => {
    hash.update(index < cut ? `${id} ${tokens} ${content}\n` : `${id}\n`);
  });
  return hash.digest("hex");
}

// An edited summary is stored on each keystroke, so what does not depend on the edit is worked out once.
const hashPlan = oncePer(({ session: { context }, cut }: CutPlan) => hashContext(context, cut, context.length));

export function toStored(proposal: Proposal): StoredProposal {
  const { plan, summary, added, judgement } = proposal;
  const { session, cut, isRepair, tokensBefore } = plan;
  return {
    ...pickOrigin(proposal),
    ...plan.earlierEdits,
    id: randomUUID(),
    file: session.file,
    cut,
    cutAfter: session.context[cut - 1]?.id,
    isRepair,
    length: session.context.length,
    fingerprint: hashPlan(plan),
    summary,
    added,
    pins: plan.material.pins,
    verdict: judgement.verdict,
    tokensBefore,
    tokensAfter: tokensAfter(plan, summary),
  };
}

/** The stored text, judged for this plan. */
export function fromStored(stored: StoredProposal, plan: CutPlan): Proposal {
  const text = { ...pickOrigin(stored), plan, summary: stored.summary, added: stored.added };
  return { ...text, judgement: judgeSummary(text) };
}

/** The plan at the stored cut, if the session has at most grown since. New messages join the tail. */
export async function planStoredCut(
  stored: StoredProposal,
  opened: Opened,
  config?: Config,
): Promise<CutPlan | undefined> {
  const { cut, length, fingerprint, isRepair } = stored;
  const isCurrent = hashContext(opened.session.context, cut, length) === fingerprint;
  return isCurrent ? planCut(opened, cut, isRepair, stored, config) : undefined;
}

export const havePinsChanged = ({ pins }: StoredProposal, { material }: CutPlan): boolean =>
  !!pins && JSON.stringify(pins.toSorted()) !== JSON.stringify(material.pins.toSorted());
