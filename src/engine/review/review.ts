// The review of a session's fold: its cut, its prose, a repair and a second opinion.
import { InputError } from "../../core/errors.ts";
import { explain } from "../../core/explain-error.ts";
import { describeOpinion } from "../../core/gate/second-opinion.ts";
import type { Model } from "../../core/summarize/model.ts";
import { identifyProcess } from "../../files/processes.ts";
import type { Result } from "../deliver/result.ts";
import { commit } from "../deliver/submit.ts";
import type { Approval } from "../lifecycle/approval.ts";
import { currentPhase, waitingJob } from "../lifecycle/state.ts";
import { type CutPlan, movableCuts, planCut, planUsualCut } from "../propose/cut-plan.ts";
import { dropDoubts, type Judge, requestOpinion, withSecondOpinion } from "../propose/doubts.ts";
import { type Proposal, propose, proposeByModel, proposeRepair } from "../propose/proposal.ts";
import { hasEdits, type StoredProposal } from "../propose/proposal-schema.ts";
import { rebuild } from "../propose/rebuild.ts";
import { toStored } from "../propose/stored-proposal.ts";
import { type LockedState, withState } from "../session-state.ts";
import { BaseReview } from "./base-review.ts";
import { FINAL_OUTCOMES, finalOutcome, loadSnapshot, type Snapshot } from "./snapshot.ts";

export interface GenerationRequest {
  /** Absent for the computed prose. */
  writer?: { name: string; model: Model; brief: string; timeLimitMs?: number };
  focus?: string;
}

type ModelWork = (
  proposal: Proposal,
  progress: { signal: AbortSignal; onProgress(message: string): void },
) => Promise<(latest: Proposal) => Proposal>;

export class Review extends BaseReview {
  protected load(locked: LockedState): Promise<Snapshot> {
    return loadSnapshot(locked, this.host.settings(), this.proposal);
  }

  protected replan(plan: CutPlan): Promise<CutPlan> {
    return planCut(plan, plan.cut, plan.isRepair, plan.earlierEdits);
  }

  protected deliver(fold: StoredProposal, approval: Approval): Promise<Result> {
    return commit(fold, approval);
  }

  /** Shows the draft, else a new proposal. An edited repair becomes a compaction with the same edits. */
  compact(): Promise<void> {
    return this.change(async (locked, shown) => {
      const settings = this.host.settings();
      const isStored = !["idle", "written", "undo-lost"].includes(currentPhase(locked.state));
      const isUncovered = isStored && (await locked.send({ type: "dismiss", types: ["undone"] }));
      this.snapshot = isUncovered ? await this.load(locked) : shown;
      const { opened, proposal } = this.snapshot;
      if (isStored && !proposal?.plan.isRepair) return;
      const plan = await planUsualCut(opened, settings);
      if (isStored && proposal) {
        const origin = { author: undefined, prose: undefined };
        if (plan) await this.store(locked, rebuild(proposal, plan, settings, origin));
        return;
      }
      const isInForce = !plan && ["written", "confirmed"].includes(finalOutcome(locked.state, opened)?.type ?? "");
      if (!isInForce) await locked.send({ type: "dismiss", types: FINAL_OUTCOMES });
      const isShown = plan && proposal?.plan.cut === plan.cut;
      this.snapshot = {
        opened,
        proposal: isShown ? proposal : plan && propose(plan, { maxSummaryTokens: settings.maxSummaryTokens }),
        remark: isInForce ? "Nothing new lies before the turns that are kept." : undefined,
      };
    }, true);
  }

  /** Proposes a better summary for the compaction in force, with the edits of the draft if there is one. */
  repair(): Promise<void> {
    return this.change(async (locked, { opened, proposal }) => {
      if (locked.state.handoff || waitingJob(locked.state) || proposal?.plan.isRepair) return;
      const settings = this.host.settings();
      const repair = await proposeRepair(opened, settings);
      if (!repair) return this.remark("This session has no compaction in force, so there is nothing to repair.");
      const { author, prose } = repair;
      const isEdited = proposal && hasEdits(proposal);
      await this.store(locked, isEdited ? rebuild(proposal, repair.plan, settings, { author, prose }) : repair);
    }, true);
  }

  moveCut(cut: number): Promise<void> {
    return this.change(async (locked, { proposal }) => {
      if (!proposal || locked.state.handoff || !movableCuts(proposal.plan).includes(cut)) return;
      this.cancelGeneration();
      const plan = await planCut(proposal.plan, cut, false, proposal.plan.earlierEdits);
      await this.store(locked, rebuild(proposal, plan, this.host.settings(), { isCutChosen: true }));
      if (proposal.prose) this.remark("The prose was written for another cut. Regenerate it to cover this one.");
    });
  }

  /** Resolves to whether new prose was taken. */
  async generate({ writer, focus }: GenerationRequest): Promise<boolean> {
    const settings = this.host.settings();
    const withProse = (proposal: Proposal, prose?: string) =>
      rebuild(proposal, proposal.plan, settings, { author: writer?.name, prose, focus });
    if (!writer) {
      this.cancelGeneration();
      return this.revise((proposal) => withProse(proposal)).then(() => true);
    }
    return this.askModel(`Asking ${writer.name}…`, async ({ plan, edits: { struck } }, progress) => {
      const { maxSummaryTokens } = settings;
      const attempt = await proposeByModel(plan, { ...writer, ...progress, focus, maxSummaryTokens, struck });
      if (attempt.outcome !== "summary") throw new InputError(attempt.reason);
      return (latest) => withProse(latest, attempt.proposal.prose);
    });
  }

  /** Asks a model which sentences the history contradicts. Each objection that quotes the history becomes a doubt. */
  async checkWithModel({ name, ...judge }: Judge & { name: string }): Promise<void> {
    let remark: string | undefined;
    const isDone = await this.askModel(`${name} is checking the summary…`, async (proposal, { signal }) => {
      const opinion = await requestOpinion(proposal, { ...judge, signal });
      remark = describeOpinion(opinion, name);
      return (latest) => withSecondOpinion(latest, opinion.objections);
    });
    if (isDone) await this.inOrder(async () => remark && this.remark(remark));
  }

  /** For a fold that nobody reviews. Gives the sentences that went. The person's own edits are never dropped. */
  dropDoubts(): Promise<string[]> {
    return this.change(async (locked, { proposal }) => {
      if (!proposal || hasEdits(proposal)) return [];
      const cleaned = dropDoubts(proposal);
      if (cleaned.dropped.length) await this.store(locked, cleaned.proposal);
      return cleaned.dropped;
    });
  }

  /** The person has closed the inspector. A draft stays, but a repair that they did not touch goes. */
  close(): Promise<void> {
    this.cancelGeneration();
    return this.inOrder(() =>
      withState(this.file, async ({ state, send }) => {
        const fold = currentPhase(state) === "draft" ? state.draft?.fold : undefined;
        if (fold?.isRepair && !hasEdits(fold)) await send({ type: "discard" });
        await send({ type: "dismiss", types: ["cancelled", "timed-out", "aborted", "undo-refused", "undo-lost"] });
        this.snapshot = undefined;
      }),
    );
  }

  /**
   * Runs a model's work outside the lock, so the draft stays in view and can be edited. The work gives a change to make
   * to the draft as it is by then. Resolves to whether that was made.
   */
  private async askModel(progress: string, work: ModelWork): Promise<boolean> {
    this.cancelGeneration();
    const generation = { abort: new AbortController(), progress };
    const { signal } = generation.abort;
    const asked = await this.change(async (locked, { proposal }) => {
      if (!proposal) return undefined;
      await locked.send({ type: "generate", fold: toStored(proposal), generator: await identifyProcess(process.pid) });
      this.generation = generation;
      return proposal;
    });
    if (!asked) return false;
    const onProgress = (message: string) => {
      generation.progress = message;
      void this.inOrder(async () => {});
    };
    const [answer] = await Promise.allSettled([work(asked, { signal, onProgress })]);
    return this.change(async (locked, { proposal }) => {
      if (this.generation !== generation) return false;
      this.generation = undefined;
      const isTaken = answer.status === "fulfilled" && !signal.aborted && proposal;
      if (isTaken) await this.store(locked, answer.value(proposal));
      await locked.send({ type: "generation-ended" });
      if (answer.status === "rejected" && proposal) {
        const reason = signal.aborted ? "It was cancelled." : explain(answer.reason);
        this.remark(`${reason} Nothing was written; the draft below is as it was.`);
      }
      return !!isTaken;
    });
  }
}
