// One session's proposal under review: its state, and the changes that the person can make to it.
import { type Opened, openSession } from "../agents/open.ts";
import { titleOf } from "../core/session/transcript.ts";
import { restoreFacts } from "../core/summary/restore.ts";
import { nextStep } from "../engine/commit/next-step.ts";
import { cancel, commit, jobs } from "../engine/commit/queue.ts";
import { drafts } from "../engine/lifecycle/stores.ts";
import { readSessionBrief } from "../engine/preferences/briefs.ts";
import { readPins, setPin } from "../engine/preferences/pins.ts";
import { type CutPlan, planCut } from "../engine/propose/cut-plan.ts";
import {
  edited,
  type Proposal,
  planUsualCut,
  propose,
  proposeByModel,
  proposeRepair,
} from "../engine/propose/proposal.ts";
import { notesOf, revalidate, toStored } from "../engine/propose/stored-proposal.ts";
import { answerReview, handoffs } from "../engine/review/agent-review.ts";
import { readCapacity } from "../engine/watch/status.ts";
import type { Generation } from "../protocol/server.ts";
import type { Outcome, View } from "../protocol/view.ts";
import type { WorkerHost } from "./host.ts";
import { modelOf } from "./models.ts";
import { showText } from "./summary-editor.ts";
import { compareProposal, type Layout, layOutProposal, movableCuts, revisionOf } from "./views/comparison.ts";

const OFFLINE = "Offline summary";
const CHANGED = "The session changed, so the proposal no longer applies.";
const REMADE = "The session changed, so this proposal was made again.";

export class Review {
  readonly file: string;
  proposal?: Proposal;
  layout?: Layout;
  done?: Outcome;
  private readonly host: WorkerHost;
  private names = { title: "", agentName: "" };
  private saved?: Proposal;
  private window = 0;
  private author = OFFLINE;
  private notice?: string;
  private deadline?: number;
  private generation?: { abort: AbortController; progress: string };

  constructor(file: string, host: WorkerHost) {
    this.file = file;
    this.host = host;
  }

  view(): View {
    const { proposal, layout, notice, deadline, done } = this;
    const comparison = proposal && layout && compareProposal(proposal, layout, this.author, this.window);
    const busy = this.generation?.progress;
    const isPlain = !!proposal && !busy && this.author === OFFLINE && proposal.summary === proposal.generated;
    return { target: { file: this.file }, ...this.names, notice, isPlain, busy, deadline, comparison, done };
  }

  /** Takes up what the agent is waiting on, else a fold sent back from the queue, else the stored draft. */
  async start(): Promise<void> {
    const opened = await this.open();
    const [handoff, job, draft] = await Promise.all([
      handoffs.get(this.file),
      jobs.get(this.file),
      drafts.get(this.file),
    ]);
    const awaited = handoff && handoff.answer === undefined && handoff.deadline > Date.now() ? handoff : undefined;
    [this.done, this.notice, this.deadline] = [undefined, job?.returned, awaited?.deadline];
    if (job && !job.returned && !awaited) {
      const saving = "fold" in job ? { tokensBefore: job.fold.tokensBefore, tokensAfter: job.fold.tokensAfter } : {};
      return this.finish({ outcome: "queued", ...saving, ...(await nextStep(opened, "queued")) });
    }
    const ticket = awaited?.fold ?? draft?.fold ?? (job && "fold" in job ? job.fold : undefined);
    const proposal = ticket && (await revalidate(ticket, opened));
    if (job?.returned) await cancel(this.file);
    if (!proposal) return this.startOver(opened, draft?.edits.length ? draft.edits : undefined);
    this.author = awaited ? opened.agent.name : (draft?.author ?? OFFLINE);
    await this.show({ ...proposal, prose: awaited ? undefined : draft?.prose });
  }

  /** Follows the session: new messages join the tail, and any other change makes the proposal again. */
  async refresh(): Promise<void> {
    const { proposal } = this;
    if (!proposal || this.deadline) return;
    const opened = await this.open();
    const current = await revalidate(toStored(proposal), opened);
    if (current) return this.show({ ...current, prose: proposal.prose });
    this.generation?.abort.abort();
    await this.startOver(opened, notesOf(proposal));
  }

  async repair(): Promise<void> {
    const proposal = await proposeRepair(await this.open(), this.host.config.settings);
    [this.author, this.done] = ["Repaired summary", undefined];
    this.notice = "Accept replaces the summary in force by this one. Later turns are kept.";
    await this.show(proposal);
  }

  write(text: string): void {
    if (this.proposal && text !== this.proposal.summary) this.proposal = edited(this.proposal, text);
  }

  async rewrite(text: string): Promise<void> {
    if (this.proposal) await this.show(edited(this.proposal, text));
  }

  async restore(factIds: string[]): Promise<void> {
    if (!this.proposal) return;
    const { summary, plan } = this.proposal;
    const wanted = new Set(factIds);
    await this.rewrite(
      restoreFacts(
        summary,
        plan.facts.filter(({ id }) => wanted.has(id)),
        plan.facts,
      ),
    );
  }

  /** Pins a fact and restores it, or unpins one that is pinned. */
  async pin(factId: string): Promise<void> {
    const { proposal } = this;
    const text = proposal?.plan.facts.find(({ id }) => id === factId)?.text.trim();
    if (!proposal || !text) return;
    const existing = (await readPins(proposal.plan.session)).find((pin) => pin.text === text);
    await setPin(existing ?? { owner: this.file, text }, !existing);
    const { cut, isRepair, material } = proposal.plan;
    const plan = await planCut(proposal.plan, cut, isRepair, material.notes);
    await this.show(edited({ ...proposal, plan }, proposal.summary));
    const checks = this.proposal?.judgement.facts ?? [];
    await this.restore(
      checks.flatMap(({ fact, status }) => (fact.kind === "pin" && status !== "quoted" ? fact.id : [])),
    );
  }

  async moveCut(cut: number): Promise<void> {
    const { proposal } = this;
    if (!proposal || this.deadline || !movableCuts(proposal.plan).includes(cut)) return;
    this.generation?.abort.abort();
    this.notice = proposal.prose && "The prose was written for another cut. Regenerate it to cover this one.";
    await this.show(this.draft(await planCut(proposal.plan, cut, false, notesOf(proposal)), { prose: proposal.prose }));
  }

  /** The offline draft stays in view while a model writes, and is what remains if the model fails. */
  async generate({ model, focus, brief, timeLimitMs }: Generation, onProgress: () => void): Promise<void> {
    if (!this.proposal) return;
    this.generation?.abort.abort();
    const { cut, isRepair } = this.proposal.plan;
    const plan = await planCut(this.proposal.plan, cut, isRepair, notesOf(this.proposal));
    this.notice = undefined;
    if (!model) {
      this.author = OFFLINE;
      return this.show(this.draft(plan, { focus }));
    }
    const generation = { abort: new AbortController(), progress: `Asking ${model.name}…` };
    this.generation = generation;
    try {
      onProgress();
      const attempt = await proposeByModel(plan, {
        model: await modelOf(this.host, model.summarizer),
        brief: await readSessionBrief(this.file, brief),
        focus,
        timeLimitMs,
        maxSummaryTokens: this.host.config.settings.maxSummaryTokens,
        signal: generation.abort.signal,
        onProgress(progress) {
          generation.progress = progress;
          onProgress();
        },
      });
      this.host.log(`The summariser's outcome: ${attempt.outcome}.`);
      if (this.generation !== generation || !this.proposal) return;
      if (attempt.outcome !== "summary") {
        this.notice = `${attempt.reason} Nothing was written; the draft below is as it was.`;
        return;
      }
      // Edits made while the model was writing are carried into its summary.
      const latest = await planCut(this.proposal.plan, cut, isRepair, notesOf(this.proposal));
      this.author = model.name;
      await this.show(this.draft(latest, { prose: attempt.proposal.prose }));
    } finally {
      if (this.generation === generation) this.generation = undefined;
    }
  }

  cancel(): void {
    this.generation?.abort.abort();
  }

  async accept(revision: string): Promise<void> {
    const { proposal } = this;
    if (!proposal) return;
    if (revision !== revisionOf(proposal)) {
      this.notice = "The summary changed just now. Look again, then accept.";
      return;
    }
    this.cancel();
    const ticket = toStored(proposal);
    const saving = { tokensBefore: ticket.tokensBefore, tokensAfter: ticket.tokensAfter };
    if (await this.answerAgent(proposal.summary)) {
      return this.finish({ outcome: "handed-over", ...saving, advice: `${this.names.agentName} carries on with it.` });
    }
    const { outcome, reason, stale, tokens = ticket.tokensAfter } = await commit(ticket);
    this.host.log(`Accept with the verdict ${ticket.verdict}: ${outcome}.`);
    if (outcome === "committed" || outcome === "queued") {
      const step = await nextStep(proposal.plan, outcome);
      return this.finish({
        outcome,
        ...saving,
        tokensAfter: tokens,
        compaction: outcome === "committed" ? ticket.id : undefined,
        ...step,
      });
    }
    if (stale) await this.refresh();
    this.notice = `Nothing was written. ${reason}${stale ? " This is the proposal as it stands now." : ""}`;
  }

  async discard(): Promise<void> {
    await this.answerAgent(null);
    await this.finish(undefined);
  }

  /** The agent has stopped waiting, so the gate alone has decided. */
  async expire(): Promise<void> {
    if (!this.deadline || this.done) return;
    await this.save();
    await this.start();
    this.notice = "The agent stopped waiting, and the gate alone decided. This is the session as it stands now.";
  }

  async finish(done: Outcome | undefined): Promise<void> {
    this.cancel();
    [this.done, this.proposal, this.layout, this.notice, this.deadline] = [
      done,
      undefined,
      undefined,
      undefined,
      undefined,
    ];
    await drafts.remove(this.file);
  }

  /** Stores the proposal if it holds work that could not be made again for free. */
  async save(): Promise<void> {
    const { proposal, author } = this;
    if (!proposal || proposal === this.saved) return;
    this.saved = proposal;
    const edits = notesOf(proposal);
    const isPlain = author === OFFLINE && proposal.summary === proposal.generated && !edits.length;
    if (isPlain) await drafts.remove(this.file);
    else await drafts.put(this.file, { fold: toStored(proposal), edits, author, prose: proposal.prose });
  }

  private async answerAgent(answer: string | null): Promise<boolean> {
    const isTaken = !!this.deadline && (await answerReview(this.file, answer));
    this.deadline = undefined;
    return isTaken;
  }

  private async open(): Promise<Opened> {
    const opened = await openSession(this.file);
    const { agent, session } = opened;
    this.names = { title: session.title ?? titleOf(session.history) ?? "Untitled session", agentName: agent.name };
    this.window = (await readCapacity(opened, this.host.config.settings)).window;
    return opened;
  }

  private draft(plan: CutPlan, options: { prose?: string; focus?: string }): Proposal {
    return propose(plan, { ...options, maxSummaryTokens: this.host.config.settings.maxSummaryTokens });
  }

  private async startOver(opened: Opened, edits: string[] | undefined): Promise<void> {
    const plan = await planUsualCut(opened, this.host.config.settings, edits);
    this.author = OFFLINE;
    if (edits) this.notice = !plan ? CHANGED : edits.length ? `${REMADE} Your edits are kept in its record.` : REMADE;
    await this.show(plan && this.draft(plan, {}));
  }

  private async show(proposal: Proposal | undefined): Promise<void> {
    if (proposal?.plan !== this.proposal?.plan) this.layout = proposal && layOutProposal(proposal.plan, !this.deadline);
    // The editor may be some keystrokes ahead of an unchanged text, and of the first one if it outlived a server.
    const hasChanged = !!this.proposal && proposal?.summary !== this.proposal.summary;
    this.proposal = proposal;
    if (proposal && hasChanged) await showText(this.host.editor, this.file, proposal.summary);
  }
}
