// One session's review: turns what the person does into events, one at a time, and keeps the proposal in view.

import { InputError } from "../../core/errors.ts";
import { explain } from "../../core/explain-error.ts";
import type { Model } from "../../core/summarize/model.ts";
import { restoreFacts } from "../../core/summary/restore.ts";
import type { Span } from "../../core/text/spans.ts";
import { identifyProcess } from "../../files/processes.ts";
import { digest } from "../../files/store.ts";
import { commit } from "../commit/queue.ts";
import type { Result } from "../commit/result.ts";
import type { Approval } from "../lifecycle/approval.ts";
import { currentPhase, type Lifecycle, stampState, waitingJob } from "../lifecycle/state.ts";
import { type LockedState, withLifecycle } from "../lifecycle/update.ts";
import { readPins, setPin } from "../preferences/pins.ts";
import type { Settings } from "../preferences/settings.ts";
import { movableCuts, planCut, planUsualCut } from "../propose/cut-plan.ts";
import { askForObjections, dropDoubts, type Judge, withSecondOpinion } from "../propose/doubts.ts";
import { applyEdits, diffSummaries, hasEdits } from "../propose/edits.ts";
import { edited, type Proposal, propose, proposeByModel, proposeRepair } from "../propose/proposal.ts";
import { rebuild } from "../propose/rebuild.ts";
import { toStored } from "../propose/stored-proposal.ts";
import { FINAL_OUTCOMES, finalOutcome, loadSnapshot, type Snapshot } from "./snapshot.ts";

export interface ReviewHost {
  settings(): Settings;
  /** Called after each change. The next one waits for it. */
  onChange(): Promise<void>;
}

export interface GenerationRequest {
  /** Absent for the computed prose. */
  writer?: { name: string; model: Model; brief: string; timeLimitMs?: number };
  focus?: string;
}

/** Changes with the summary's text, cut and verdict. Accept names the revision that the person saw. */
export const revisionOf = ({ plan, summary, judgement }: Proposal): string =>
  digest(`${plan.cut} ${judgement.verdict} ${summary}`);

export class Review {
  readonly file: string;
  state: Lifecycle = {};
  /** Why a part of the state could not be read. */
  problem?: string;
  snapshot?: Snapshot;
  generation?: { abort: AbortController; progress: string };
  private readonly host: ReviewHost;
  private last: Promise<unknown> = Promise.resolve();

  constructor(file: string, host: ReviewHost) {
    this.file = file;
    this.host = host;
  }

  get proposal(): Proposal | undefined {
    return this.snapshot?.proposal;
  }

  /** Shows what is stored, or else a new proposal. */
  show(): Promise<void> {
    return this.change(async () => {});
  }

  /** Follows the stored state, and with `reread` the session and its pins too. A closed review stays closed. */
  refresh(reread: boolean): Promise<void> {
    return this.inOrder(async () => this.snapshot && this.withState(async () => {}, reread));
  }

  /** Shows the draft, else a new proposal. An edited repair becomes a compaction with the same edits. */
  compact(): Promise<void> {
    return this.change(async (locked, { opened, proposal }) => {
      const settings = this.host.settings();
      const isStored = !["idle", "written"].includes(currentPhase(locked.state));
      if (isStored && !proposal?.plan.isRepair) return;
      const plan = await planUsualCut(opened, settings);
      if (isStored && proposal) {
        const origin = { author: undefined, prose: undefined };
        if (plan) await this.store(locked, rebuild(proposal, plan, settings, origin));
        return;
      }
      const isInForce = !plan && finalOutcome(locked.state, opened)?.compaction;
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

  /** Takes an editor's text, which was `before`. If the proposal has changed meanwhile, it gets the same keystrokes. */
  write(text: string, before?: string): Promise<void> {
    return this.inOrder(() => {
      const seen = this.proposal;
      return this.withState(async (locked, { proposal = seen }) => {
        if (!proposal) return;
        const base = before ?? seen?.summary ?? proposal.summary;
        const summary = base === proposal.summary ? text : applyEdits(proposal.summary, diffSummaries(base, text)).text;
        if (summary !== proposal.summary) await this.store(locked, edited(proposal, summary));
      });
    });
  }

  restore(factIds: string[]): Promise<void> {
    return this.revise((proposal) => withFacts(proposal, factIds));
  }

  drop({ start, end }: Span, revision: string): Promise<void> {
    return this.revise((proposal) => {
      const { summary } = proposal;
      return revisionOf(proposal) === revision
        ? edited(proposal, summary.slice(0, start) + summary.slice(end))
        : proposal;
    });
  }

  /** Pins a fact, or unpins one that is pinned. */
  pin(factId: string): Promise<void> {
    return this.revise(async (proposal) => {
      const { plan } = proposal;
      const text = plan.facts.find(({ id }) => id === factId)?.text.trim();
      if (!text) return proposal;
      const existing = (await readPins(plan.session)).find((pin) => pin.text === text);
      await setPin(existing ?? { owner: this.file, text }, !existing);
      const pinned = await planCut(plan, plan.cut, plan.isRepair, plan.earlierEdits);
      const next = rebuild(proposal, pinned, this.host.settings());
      const lacking = next.judgement.facts.filter(({ fact, status }) => fact.kind === "pin" && status !== "quoted");
      const ids = lacking.map(({ fact }) => fact.id);
      return withFacts(next, ids);
    });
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
    return this.askModel(`Asking ${writer.name}…`, async ({ plan }, progress) => {
      const { maxSummaryTokens } = settings;
      const attempt = await proposeByModel(plan, { ...writer, ...progress, focus, maxSummaryTokens });
      if (attempt.outcome !== "summary") throw new InputError(attempt.reason);
      return (latest) => withProse(latest, attempt.proposal.prose);
    });
  }

  /** Asks a model which sentences the history contradicts. Each objection that quotes the history becomes a doubt. */
  async checkWithModel({ name, ...judge }: Judge & { name: string }): Promise<void> {
    const isDone = await this.askModel(`${name} is checking the summary…`, async (proposal, { signal }) => {
      const objections = await askForObjections(proposal, { ...judge, signal });
      return (latest) => withSecondOpinion(latest, objections);
    });
    if (!isDone || this.proposal?.objections?.length) return;
    await this.inOrder(async () => this.remark(`${name} found nothing that the history contradicts.`));
  }

  /** For a fold that nobody reviews. Gives the sentences that went. The person's own edits are never dropped. */
  dropDoubts(): Promise<string[]> {
    return this.change(async (locked, { proposal }) => {
      if (!proposal || hasEdits(proposal)) return [];
      const mended = dropDoubts(proposal);
      if (mended.dropped.length) await this.store(locked, mended.proposal);
      return mended.dropped;
    });
  }

  cancelGeneration(): void {
    this.generation?.abort.abort();
  }

  /** Gives the result of the commit. There is none if an agent was waiting for the answer, or the summary changed. */
  accept(revision: string, approval: Approval): Promise<Result | undefined> {
    return this.inOrder(async () => {
      const fold = await this.withState(async (locked, { proposal }) => {
        if (!proposal) return undefined;
        if (revision !== revisionOf(proposal))
          return this.remark("The summary changed just now. Look again, then accept.");
        this.cancelGeneration();
        const [fold, at] = [toStored(proposal), Date.now()];
        const isAwaited = !!locked.state.handoff;
        await locked.send({ type: "edit", fold, at });
        if (!isAwaited) return fold;
        return void (await locked.send({ type: "answer", text: fold.summary, approval, at }));
      }, true);
      const result = fold && (await commit(fold, approval));
      const isAnswered = currentPhase(this.state) === "answered";
      if (result || isAnswered) await this.withState(async () => {}, true);
      if (result?.outcome === "kept" && currentPhase(this.state) !== "stale") {
        this.remark(`Nothing was written. ${result.reason}`);
      }
      return result;
    });
  }

  discard(): Promise<void> {
    this.cancelGeneration();
    return this.change(async (locked) => {
      await locked.send({ type: "discard" });
      this.snapshot = undefined;
    });
  }

  /** The person has closed the inspector. A draft stays, but a repair that they did not touch goes. */
  close(): Promise<void> {
    this.cancelGeneration();
    return this.inOrder(() =>
      withLifecycle(this.file, async ({ state, send }) => {
        const fold = currentPhase(state) === "draft" ? state.draft?.fold : undefined;
        if (fold?.isRepair && !hasEdits(fold)) await send({ type: "discard" });
        await send({ type: "dismiss", types: ["cancelled", "timed-out", "aborted", "undo-refused"] });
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

  private remark(remark: string): undefined {
    if (this.snapshot) this.snapshot = { ...this.snapshot, remark };
    return undefined;
  }

  private async store(locked: LockedState, proposal: Proposal): Promise<void> {
    // The text stays in view even if it cannot be stored.
    const isInView = !waitingJob(locked.state) && locked.state.handoff?.answer === undefined;
    if (isInView && this.snapshot) this.snapshot = { opened: this.snapshot.opened, proposal };
    await locked.send({ type: "edit", fold: toStored(proposal), at: Date.now() });
  }

  private revise(make: (proposal: Proposal) => Proposal | Promise<Proposal>): Promise<void> {
    return this.change(async (locked, { proposal }) => {
      const next = proposal && (await make(proposal));
      if (next && next !== proposal) await this.store(locked, next);
    });
  }

  private change<Value>(work: StateChange<Value>, reread = false): Promise<Value> {
    return this.inOrder(() => this.withState(work, reread));
  }

  /** First takes in whatever another window, a terminal or the agent has changed. */
  private withState<Value>(work: StateChange<Value>, reread = false): Promise<Value> {
    return withLifecycle(this.file, async (locked) => {
      try {
        const isCurrent = stampState(locked.state) === stampState(this.state);
        if (!this.snapshot || !isCurrent || reread) {
          const loaded = await loadSnapshot(locked, this.host.settings(), this.proposal);
          const remark = loaded.remark ?? (isCurrent ? this.snapshot?.remark : undefined);
          if (loaded.proposal?.plan.cut !== this.proposal?.plan.cut) this.cancelGeneration();
          this.snapshot = { ...loaded, remark };
        }
        return await work(locked, this.snapshot);
      } finally {
        this.state = locked.state;
        this.problem = locked.problem;
      }
    });
  }

  private inOrder<Value>(work: () => Promise<Value>): Promise<Value> {
    const result = this.last.then(work).finally(() => this.host.onChange());
    this.last = result.catch(() => {});
    return result;
  }
}

type ModelWork = (
  proposal: Proposal,
  progress: { signal: AbortSignal; onProgress(message: string): void },
) => Promise<(latest: Proposal) => Proposal>;

type StateChange<Value> = (locked: LockedState, snapshot: Snapshot) => Promise<Value>;

function withFacts(proposal: Proposal, factIds: string[]): Proposal {
  const { facts } = proposal.plan;
  const wanted = facts.filter(({ id }) => factIds.includes(id));
  return wanted.length ? edited(proposal, restoreFacts(proposal.summary, wanted, facts)) : proposal;
}
