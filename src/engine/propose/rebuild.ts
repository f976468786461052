// Makes a proposal again when its cut, prose, pins or session have changed, with the person's edits.
import type { Opened } from "../../agents/open.ts";
import type { Config } from "../config.ts";
import { type CutPlan, findEarlierEdits, movableCuts, planCut, planRepair, planUsualCut } from "./cut-plan.ts";
import { type Proposal, type ProposalOptions, propose } from "./proposal.ts";
import { hasEdits, holdsWork, type StoredProposal } from "./proposal-schema.ts";
import { fromStored, havePinsChanged, planStoredCut } from "./stored-proposal.ts";

/** `changes` replaces parts of the proposal's origin, such as its prose. */
export function rebuild(
  old: Proposal | StoredProposal,
  plan: CutPlan & { budget?: number },
  config: Config,
  changes: ProposalOptions = {},
): Proposal {
  return propose(plan, { ...old, ...changes, maxSummaryTokens: config.maxSummaryTokens ?? plan.budget });
}

/** The stored proposal for a plan at its own cut. Its text stays, unless the pins have changed or edits have joined it. */
export function reopenAt(stored: StoredProposal, plan: CutPlan, config: Config): Proposal {
  if (stored.isOutdated || havePinsChanged(stored, plan)) return rebuild(stored, plan, config);
  const rendered = stored.added ? undefined : propose(plan, stored);
  return rendered?.summary === stored.summary ? rendered : fromStored(stored, plan);
}

/** Takes a stored proposal up again. There is none if the session has changed and has nothing left to fold. */
export async function reopen(
  stored: StoredProposal,
  opened: Opened,
  config: Config,
): Promise<{ proposal?: Proposal; hasSessionChanged: boolean }> {
  const same = await planStoredCut(stored, opened, config);
  if (same) return { proposal: reopenAt(stored, same, config), hasSessionChanged: false };
  const plan = await planNearestCut(stored, opened, config);
  return { proposal: plan && rebuild(stored, plan, config), hasSessionChanged: true };
}

async function planNearestCut(stored: StoredProposal, opened: Opened, config: Config) {
  // A lost fold is still in the file, where its edits would pass for earlier ones, which the gate does not question.
  const inForce = findEarlierEdits(opened, stored.id);
  const notes = [...new Set([...(inForce.notes ?? []), ...stored.notes])];
  const earlier = { ...inForce, notes: notes.filter((note) => note !== stored.edits.prose?.trim()) };
  const cuts = movableCuts(opened);
  const oldCut = opened.session.context.findIndex(({ id }) => id === stored.cutAfter) + 1;
  if (holdsWork(stored) && cuts.includes(oldCut)) return planCut(opened, oldCut, false, earlier, config);
  const usual = await planUsualCut(opened, config, earlier);
  if (usual || !hasEdits(stored)) return usual;
  // Edits are offered even if the agent has compacted meanwhile, or if all that is left would usually be kept.
  const [firstCut] = cuts;
  return (
    (await planRepair(opened, earlier, config)) ??
    (firstCut ? planCut(opened, firstCut, false, earlier, config) : undefined)
  );
}
