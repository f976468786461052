// The reviews and audits that inspectors have open. Each is opened on demand, so a restart loses nothing.
import { openSession } from "../agents/open.ts";
import { InputError } from "../core/errors.ts";
import { explain } from "../core/explain-error.ts";
import { compactionInForce, titleOf } from "../core/session/transcript.ts";
import { readCapacity } from "../engine/watch/status.ts";
import type { Action } from "../protocol/server.ts";
import { keyOf, type Outcome, type Page, type Place, type Question, type Target, type View } from "../protocol/view.ts";
import type { WorkerHost } from "./host.ts";
import { Review } from "./review.ts";
import { compareAudit, revisionOf } from "./views/comparison.ts";
import type { Rows } from "./views/rows.ts";

/** A busy agent appends many times a second, and each refresh reads the whole session. */
const REFRESH_DELAY_MS = 1000;

interface Seat {
  review: Review;
  /** Changes to one review run in order. */
  turn: Promise<unknown>;
  waiting: number;
  timer?: NodeJS.Timeout;
}

export class OpenReviews {
  private readonly seats = new Map<string, Seat>();
  private readonly audits = new Map<string, Promise<{ view: View; rows: Rows }>>();
  private readonly host: WorkerHost;
  private readonly onJudged: (review: Review) => void;

  constructor(host: WorkerHost, onJudged: (review: Review) => void) {
    this.host = host;
    this.onJudged = onJudged;
  }

  async act(target: Target, action: Action): Promise<View> {
    if (target.compaction) return this.actOnAudit(target, action);
    const { file } = target;
    const isNew = !this.seats.has(file);
    if (isNew && action.type === "close") return new Review(file, this.host).view();
    if (action.type === "cancel" || action.type === "generate") {
      // These must not wait behind a model's answer, nor make others wait.
      const review = await this.change(file, () => {});
      if (action.type === "cancel") review.cancel();
      else await review.generate(action, () => this.publish(review));
    }
    const review = await this.change(file, (each) =>
      isNew && action.type === "start" ? undefined : apply(each, action),
    );
    // Work that was asked for meanwhile, such as opening it again, still needs the seat.
    const isLeft = (action.type === "close" || action.type === "discard") && this.seats.get(file)?.waiting === 0;
    if (isLeft) this.seats.delete(file);
    return review.view();
  }

  async ask(target: Target, question: Question): Promise<Page | Place | null> {
    const rows = (await this.audits.get(keyOf(target)))?.rows ?? this.seats.get(target.file)?.review.layout?.rows;
    if (!rows) return null;
    const { query } = question;
    return question.type === "rows"
      ? rows.page(query, question.from, question.to)
      : rows.locate(query, question.entryId);
  }

  async review(file: string): Promise<Review> {
    const { review, turn } = this.seat(file);
    await turn;
    return review;
  }

  /** The session, or its pins, changed on disk. */
  follow(file: string): void {
    const seat = this.seats.get(file);
    if (!seat || seat.timer) return;
    seat.timer = setTimeout(() => {
      seat.timer = undefined;
      this.update(file, (review) => review.refresh());
    }, REFRESH_DELAY_MS);
  }

  /** Shows what became of a fold after Accept. */
  conclude(file: string, outcome: Outcome | undefined): void {
    this.update(file, async (review) => {
      if (!review.done) return;
      await (outcome
        ? review.finish({ ...(outcome.outcome === "committed" && review.done), ...outcome })
        : review.start());
    });
  }

  /** Changes a review only if it is open. */
  update(file: string, work: (review: Review) => Promise<void>): void {
    if (this.seats.has(file)) this.change(file, work).catch((error) => this.host.log(explain(error, file)));
  }

  private seat(file: string): Seat {
    let seat = this.seats.get(file);
    if (!seat) {
      const review = new Review(file, this.host);
      seat = { review, turn: review.start(), waiting: 0 };
      this.seats.set(file, seat);
      seat.turn.catch(() => this.seats.delete(file));
    }
    return seat;
  }

  private change(file: string, work: (review: Review) => Promise<void> | void): Promise<Review> {
    const seat = this.seat(file);
    const { review } = seat;
    const run = async () => {
      await work(review);
      this.publish(review);
      await review.save();
      return review;
    };
    seat.waiting++;
    const result = seat.turn.then(run).finally(() => seat.waiting--);
    seat.turn = result.catch(() => {});
    return result;
  }

  private publish(review: Review): void {
    this.host.notify("view", review.view());
    this.onJudged(review);
  }

  private async actOnAudit(target: Target, action: Action): Promise<View> {
    const key = keyOf(target);
    if (action.type === "start") this.audits.delete(key);
    try {
      return (await this.audit(target)).view;
    } finally {
      if (action.type === "close") this.audits.delete(key);
    }
  }

  private audit(target: Target): Promise<{ view: View; rows: Rows }> {
    const key = keyOf(target);
    const audit = this.audits.get(key) ?? openAudit(target, this.host);
    this.audits.set(key, audit);
    return audit;
  }
}

async function apply(review: Review, action: Action): Promise<void> {
  const { proposal } = review;
  switch (action.type) {
    case "start":
      return proposal ? review.refresh() : review.start();
    case "repair":
      return review.repair();
    case "write":
      return review.write(action.text);
    case "restore":
      return review.restore(action.factIds);
    case "pin":
      return review.pin(action.factId);
    case "move-cut":
      return review.moveCut(action.cut);
    case "drop": {
      if (!proposal || revisionOf(proposal) !== action.revision) return;
      return review.rewrite(proposal.summary.slice(0, action.span.start) + proposal.summary.slice(action.span.end));
    }
    case "accept":
      return review.accept(action.revision);
    case "discard":
      return review.discard();
    case "close":
      return review.cancel();
  }
}

async function openAudit(target: Target, host: WorkerHost): Promise<{ view: View; rows: Rows }> {
  const opened = await openSession(target.file);
  const { agent, session } = opened;
  const compaction = session.compactions.find(({ id }) => id === target.compaction);
  if (!compaction) throw new InputError("That compaction is no longer in the session.");
  const { window } = await readCapacity(opened, host.config.settings);
  const { rows, comparison } = compareAudit(opened, compaction, window);
  const title = session.title ?? titleOf(session.history) ?? "Untitled session";
  const inForce = compaction === compactionInForce(session);
  const notice = compaction.undone ? "This compaction has been undone." : undefined;
  return { rows, view: { target, title, agentName: agent.name, inForce, notice, comparison } };
}
