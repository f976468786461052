// Turns a proposal into the form that is stored, and takes it up again against the session as it is then.
import { createHash, randomUUID } from "node:crypto";
import type { Opened } from "../../agents/open.ts";
import { oncePer } from "../../core/memo.ts";
import type { Entry } from "../../core/session/message.ts";
import { pickOrigin, type StoredProposal } from "../lifecycle/records.ts";
import { type CutPlan, planCut, tokensAfter } from "./cut-plan.ts";
import { withSecondOpinion } from "./doubts.ts";
import type { Proposal } from "./proposal.ts";

/** The tail counts by its ids alone, because its newest reply may still be growing. */
function fingerprintOf(context: Entry[], cut: number, length: number): string {
  const hash = createHash("sha256");
  context.slice(0, length).forEach(({ id, content, tokens }, index) => {
    // Given a string, the hash would set aside three bytes for each character.
    hash.update(Buffer.from(index < cut ? `${id} ${tokens} ${content}\n` : `${id}\n`));
  });
  return hash.digest("hex");
}

// An edited summary is stored on each keystroke, so what does not depend on the edit is worked out once.
const fingerprintAt = oncePer(({ session: { context }, cut }: CutPlan) => fingerprintOf(context, cut, context.length));

export function toStored(proposal: Proposal): StoredProposal {
  const { plan, summary, generated, judgement } = proposal;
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
    fingerprint: fingerprintAt(plan),
    summary,
    generated,
    pins: plan.material.pins,
    verdict: judgement.verdict,
    // Approval would not help where the session cannot be written at all.
    untested: session.readOnly ? undefined : session.untested,
    tokensBefore,
    tokensAfter: tokensAfter(plan, summary),
  };
}

/** The stored text, judged for this plan. */
export function fromStored(stored: StoredProposal, plan: CutPlan): Proposal {
  const { summary, generated } = stored;
  return withSecondOpinion({ ...pickOrigin(stored), plan, summary, generated, judgement: plan.judge(summary) });
}

/** The plan at the stored cut, if the session has at most grown since. New messages join the tail. */
export async function planStoredCut(stored: StoredProposal, opened: Opened): Promise<CutPlan | undefined> {
  const { cut, length, fingerprint, isRepair } = stored;
  const isCurrent = fingerprintOf(opened.session.context, cut, length) === fingerprint;
  return isCurrent ? planCut(opened, cut, isRepair, stored) : undefined;
}

export const havePinsChanged = ({ pins }: StoredProposal, { material }: CutPlan): boolean =>
  !!pins && JSON.stringify(pins.toSorted()) !== JSON.stringify(material.pins.toSorted());
