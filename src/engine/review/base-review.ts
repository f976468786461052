import pLimit from "p-limit";
import { digest } from "../../files/store.ts";
import type { Config } from "../config.ts";
import type { Result } from "../deliver/result.ts";
import type { Approval } from "../lifecycle/approval.ts";
import { currentPhase, type SessionState, waitingJob } from "../lifecycle/state.ts";
import { readPins, setPin } from "../preferences/pins.ts";
import type { CutPlan } from "../propose/cut-plan.ts";
import { applyEdit, type EditChange } from "../propose/edits.ts";
import type { Proposal } from "../propose/proposal.ts";
import { joinEdits, type StoredProposal } from "../propose/proposal-schema.ts";
import { rebuild } from "../propose/rebuild.ts";
import { toStored } from "../propose/stored-proposal.ts";
import { type LockedState, withState } from "../session-state.ts";
import type { Snapshot } from "./snapshot.ts";

export interface ReviewHost {
  settings(): Config;
  /** Called after each change. The next one waits for it. */
  onChange(): Promise<void>;
}

/** Changes with the summary's text, cut and verdict. Accept names the revision that the person saw. */
export const revisionOf = ({ plan, summary, judgement }: Proposal): string =>
  digest(`${plan.cut} ${judgement.verdict} ${summary}`);

export abstract class BaseReview {
  /** The key of its stored state. */
  readonly file: string;
  /** The stored state that the snapshot was made from. Nothing is decided by it: each change reads the file anew. */
  state: SessionState = {};
  /** Why the stored state could not be read. */
  problem?: string;
  snapshot?: Snapshot;
  generation?: { abort: AbortController; progress: string };
  protected readonly host: ReviewHost;
  private readonly oneAtATime = pLimit(1);

  constructor(file: string, host: ReviewHost) {
    this.file = file;
    this.host = host;
  }

  /** Reads the session, and works out what to show for the stored state. */
  protected abstract load(locked: LockedState): Promise<Snapshot>;
  /** The same plan, with the pins as they are now. */
  protected abstract replan(plan: CutPlan): Promise<CutPlan>;
  /** Writes an accepted proposal, if the approval covers it. */
  protected abstract deliver(fold: StoredProposal, approval: Approval): Promise<Result>;

  get proposal(): Proposal | undefined {
    return this.snapshot?.proposal;
  }

  /** Shows what is stored, or else a new proposal. */
  show(): Promise<void> {
    return this.change(async () => {});
  }

  /** Follows the stored state, and with `reread` the session and its pins too. A closed review stays closed. */
  refresh(reread: boolean): Promise<void> {
    return this.inOrder(async () => this.snapshot && this.withSnapshot(async () => {}, reread));
  }

  /** A keystroke that comes after the review has ended still reaches the draft. */
  edit(change: EditChange): Promise<void> {
    return this.inOrder(() => {
      const seen = this.proposal;
      return this.withSnapshot(async (locked, { proposal = seen }) => {
        if (!proposal) return;
        // What another window has typed meanwhile is kept beside this one's text.
        const isCrossed = change.type === "write" && seen && seen.edits.prose !== proposal.edits.prose;
        const text = isCrossed && joinEdits({ ...proposal.edits, prose: change.text }, proposal.edits).prose;
        const next = applyEdit(proposal, text ? { type: "write", text } : change);
        if (next !== proposal) await this.store(locked, next);
      });
    });
  }

  /** Pins a fact, or unpins one that is pinned. */
  pin(factId: string): Promise<void> {
    return this.revise(async (proposal) => {
      const { plan } = proposal;
      const text = plan.facts.find(({ id }) => id === factId)?.text.trim();
      if (!text) return proposal;
      const existing = (await readPins(plan.session)).find((pin) => pin.text === text);
      await setPin(existing ?? { owner: plan.session.file, text }, !existing);
      const next = rebuild(proposal, await this.replan(plan), this.host.settings());
      return existing
        ? next
        : applyEdit(next, { type: "unstrike", passages: next.edits.struck.filter((each) => text.includes(each)) });
    });
  }

  cancelGeneration(): void {
    this.generation?.abort.abort();
  }

  /** Gives the result of the commit. There is none if an agent was waiting for the answer, or the summary changed. */
  accept(revision: string, approval: Approval): Promise<Result | undefined> {
    return this.inOrder(async () => {
      const fold = await this.withSnapshot(async (locked, { proposal }) => {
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
      const result = fold && (await this.deliver(fold, approval));
      const isAnswered = currentPhase(this.state) === "answered";
      if (result || isAnswered) await this.withSnapshot(async () => {}, true);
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

  protected remark(remark: string): undefined {
    if (this.snapshot) this.snapshot = { ...this.snapshot, remark };
    return undefined;
  }

  protected async store(locked: LockedState, proposal: Proposal): Promise<void> {
    // The text stays in view even if it cannot be stored.
    const isInView = !waitingJob(locked.state) && locked.state.handoff?.answer === undefined;
    if (isInView && this.snapshot) this.snapshot = { opened: this.snapshot.opened, proposal };
    await locked.send({ type: "edit", fold: toStored(proposal), at: Date.now() });
  }

  protected revise(make: (proposal: Proposal) => Proposal | Promise<Proposal>): Promise<void> {
    return this.change(async (locked, { proposal }) => {
      const next = proposal && (await make(proposal));
      if (next && next !== proposal) await this.store(locked, next);
    });
  }

  protected change<Value>(work: StateChange<Value>, reread = false): Promise<Value> {
    return this.inOrder(() => this.withSnapshot(work, reread));
  }

  /** First takes in whatever another window, a terminal or the agent has changed. */
  private withSnapshot<Value>(work: StateChange<Value>, reread = false): Promise<Value> {
    return withState(this.file, async (locked) => {
      try {
        const isCurrent = locked.state.revision === this.state.revision;
        if (!this.snapshot || !isCurrent || reread) {
          const loaded = await this.load(locked);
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

  protected inOrder<Value>(work: () => Promise<Value>): Promise<Value> {
    return this.oneAtATime(() => work().finally(() => this.host.onChange()));
  }
}

type StateChange<Value> = (locked: LockedState, snapshot: Snapshot) => Promise<Value>;
