// The review of a continuation: the same gate, edits and approval as a fold's, for the opening of a new session.
import { openSession } from "../../agents/open.ts";
import { InputError } from "../../core/errors.ts";
import type { Result } from "../deliver/result.ts";
import type { Approval } from "../lifecycle/approval.ts";
import { proposalUnderReview } from "../lifecycle/state-machine.ts";
import type { CutPlan } from "../propose/cut-plan.ts";
import { hasEdits, type StoredProposal } from "../propose/proposal-schema.ts";
import { rebuild } from "../propose/rebuild.ts";
import { BaseReview, type ReviewHost } from "../review/base-review.ts";
import type { Snapshot } from "../review/snapshot.ts";
import { type LockedState, readState } from "../session-state.ts";
import { commitContinuation, continuationKey } from "./create-session.ts";
import type { Destination } from "./destinations.ts";
import { planContinuation, proposeContinuation } from "./plan.ts";

export class ContinuationReview extends BaseReview {
  readonly source: string;
  destination: Destination;

  constructor(source: string, destination: Destination, host: ReviewHost) {
    super(continuationKey(source), host);
    this.source = source;
    this.destination = destination;
  }

  /** Proposes afresh, for the source as it is now. Edits to an earlier proposal are kept. */
  start(destination: Destination): Promise<void> {
    return this.change(async (locked) => {
      this.destination = destination;
      await locked.send({ type: "dismiss", types: ["continued"] });
      this.snapshot = undefined;
      this.snapshot = await this.load(locked);
    });
  }

  close(): Promise<void> {
    return this.inOrder(async () => {
      this.snapshot = undefined;
    });
  }

  protected async load({ state }: LockedState): Promise<Snapshot> {
    // The source may be running. The person accepts the text that they saw, so it does not grow under them.
    const opened = this.snapshot?.opened ?? (await openSession(this.source));
    if (state.outcome?.type === "continued") return { opened };
    const settings = this.host.settings();
    const plan = await planContinuation(opened, this.destination);
    const folding = await readState(this.source, () => {});
    const earlier = state.draft?.fold ?? proposalUnderReview(folding) ?? folding.pending?.fold;
    if (!earlier || !hasEdits(earlier)) return { opened, proposal: proposeContinuation(plan, settings) };
    // A passage that was struck out of a fold has to be found in the masked history.
    const edits = { ...earlier.edits, struck: earlier.edits.struck.map(plan.mask) };
    const proposal = rebuild(earlier, plan, settings, { author: undefined, prose: undefined, edits });
    return { opened, proposal, remark: state.draft ? undefined : "Your edits to the compaction are in it." };
  }

  protected replan(plan: CutPlan): Promise<CutPlan> {
    return planContinuation(plan, this.destination);
  }

  protected deliver(_fold: StoredProposal, approval: Approval): Promise<Result> {
    if (!this.proposal) throw new InputError("There is no proposal to continue with.");
    return commitContinuation(this.proposal, this.destination, approval);
  }
}
