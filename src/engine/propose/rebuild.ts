// Makes a proposal again when its cut, prose, pins or session have changed, with the person's edits applied anew.
import type { Opened } from "../../agents/open.ts";
import { type Origin, pickOrigin, type StoredProposal } from "../lifecycle/records.ts";
import { holdsWork } from "../lifecycle/state-machine.ts";
import type { Settings } from "../preferences/settings.ts";
import { type CutPlan, editsInForce, movableCuts, planCut, planRepair, planUsualCut } from "./cut-plan.ts";
import { plainPlan, withSecondOpinion } from "./doubts.ts";
import { applyEdits, hasEdits, listEdits } from "./edits.ts";
import { edited, type Proposal, propose } from "./proposal.ts";
import { fromStored, havePinsChanged, planStoredCut } from "./stored-proposal.ts";

/** `changes` replaces parts of the proposal's origin, such as its prose. */
export function rebuild(
  old: Proposal | StoredProposal,
  plan: CutPlan & { budget?: number },
  settings: Settings,
  changes: Origin = {},
): Proposal {
  const maxSummaryTokens = settings.maxSummaryTokens ?? plan.budget;
  const fresh = propose(plainPlan(plan), { ...pickOrigin(old), ...changes, maxSummaryTokens });
  const { text, unapplied } = applyEdits(fresh.summary, listEdits(old));
  return withSecondOpinion({ ...edited(fresh, text), unappliedEdits: unapplied });
}

/** The stored proposal for a plan at its own cut. It is made again only if the pins have changed. */
export function reopenAt(stored: StoredProposal, plan: CutPlan, settings: Settings): Proposal {
  if (havePinsChanged(stored, plan)) return rebuild(stored, plan, settings);
  const { text, unapplied } = applyEdits(stored.summary, stored.unappliedEdits ?? []);
  return fromStored({ ...stored, summary: text, unappliedEdits: unapplied }, plan);
}

/** Takes a stored proposal up again. There is none if the session has changed and has nothing left to fold. */
export async function reopen(
  stored: StoredProposal,
  opened: Opened,
  settings: Settings,
): Promise<{ proposal?: Proposal; hasSessionChanged: boolean }> {
  const same = await planStoredCut(stored, opened);
  if (same) return { proposal: reopenAt(stored, same, settings), hasSessionChanged: false };
  const plan = await planNearestCut(stored, opened, settings);
  return { proposal: plan && rebuild(stored, plan, settings), hasSessionChanged: true };
}

async function planNearestCut(stored: StoredProposal, opened: Opened, settings: Settings) {
  const inForce = editsInForce(opened.session);
  // A lost fold is still in the file, where its edits would pass for earlier ones, which the gate does not question.
  const own = new Set(listEdits(stored).map(({ text }) => text));
  const notes = [...new Set([...(inForce.notes ?? []), ...stored.notes])].filter((note) => !own.has(note));
  const earlier = { ...inForce, notes };
  const cuts = movableCuts(opened);
  const oldCut = opened.session.context.findIndex(({ id }) => id === stored.cutAfter) + 1;
  if (holdsWork(stored) && cuts.includes(oldCut)) return planCut(opened, oldCut, false, earlier);
  const usual = await planUsualCut(opened, settings, earlier);
  if (usual || !hasEdits(stored)) return usual;
  // Edits are offered even if the agent has compacted meanwhile, or if all that is left would usually be kept.
  const [firstCut] = cuts;
  return (await planRepair(opened, earlier)) ?? (firstCut ? planCut(opened, firstCut, false, earlier) : undefined);
}
