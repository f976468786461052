// The reviews and audits that inspectors have open. Each is opened on demand, so a restart loses nothing.
import { explain } from "../core/explain-error.ts";
import { dismissUnchecked, Review, readSessionBrief } from "../engine/compact.ts";
import type { Answer, Question } from "../protocol/rows.ts";
import type { Action, Generation } from "../protocol/server.ts";
import { keyOf, type Target, type View } from "../protocol/view.ts";
import { type Host, REFRESH_DELAY_MS } from "./host.ts";
import { modelOf } from "./models.ts";
import { showAudit, showReview, type ViewWithRows } from "./views/review-view.ts";

interface OpenReview {
  review: Review;
  shown?: ViewWithRows;
  /** How many actions on it are under way. */
  actions: number;
  refresh?: NodeJS.Timeout;
}

export class OpenReviews {
  /** Called after each change to a review. */
  onChange: (review: Review) => Promise<void> = async () => {};
  private readonly reviews = new Map<string, OpenReview>();
  private readonly audits = new Map<string, Promise<ViewWithRows>>();
  private readonly host: Host;

  constructor(host: Host) {
    this.host = host;
  }

  async act(target: Target, action: Action): Promise<View> {
    if (target.compaction) return this.actOnAudit(target, action);
    const open = this.open(target.file);
    open.actions++;
    try {
      await this.apply(open.review, action);
    } finally {
      // An action that was asked for meanwhile, such as opening it again, still needs the review.
      if (!--open.actions && !open.review.snapshot) this.reviews.delete(target.file);
    }
    return (open.shown ?? (await showReview(open.review, this.host.config.settings))).view;
  }

  async ask(target: Target, question: Question): Promise<Answer> {
    const { rows } = (await this.audits.get(keyOf(target))) ?? this.reviews.get(target.file)?.shown ?? {};
    return rows?.answer(question) ?? null;
  }

  find(file: string): Review | undefined {
    return this.reviews.get(file)?.review;
  }

  /** The session changed on disk. */
  follow(file: string): void {
    const open = this.reviews.get(file);
    if (!open || open.refresh) return;
    open.refresh = setTimeout(() => {
      open.refresh = undefined;
      this.update(open.review, true);
    }, REFRESH_DELAY_MS);
  }

  /** The pins or the settings changed. */
  followAll(): void {
    for (const file of this.reviews.keys()) this.follow(file);
  }

  /** The stored state of some session changed. */
  followStates(): void {
    for (const { review } of this.reviews.values()) this.update(review, false);
  }

  private update(review: Review, reread: boolean): void {
    review.refresh(reread).catch((error) => this.host.log(explain(error, review.file)));
  }

  private open(file: string): OpenReview {
    const known = this.reviews.get(file);
    if (known) return known;
    const settings = () => this.host.config.settings;
    const onChange = async () => {
      const before = JSON.stringify(open.shown?.view);
      open.shown = await showReview(open.review, settings());
      const isNew = open.review.snapshot && JSON.stringify(open.shown.view) !== before;
      if (isNew) this.host.notify("view", open.shown.view);
      await this.onChange(open.review);
    };
    const open: OpenReview = { review: new Review(file, { settings, onChange }), actions: 0 };
    this.reviews.set(file, open);
    return open;
  }

  private async apply(review: Review, action: Action): Promise<unknown> {
    switch (action.type) {
      case "show":
        return review.show();
      case "start":
        return review.compact();
      case "repair":
        return review.repair();
      case "write":
        return review.write(action.text, action.before);
      case "restore":
        return review.restore(action.factIds);
      case "pin":
        return review.pin(action.factId);
      case "drop":
        return review.drop(action.span, action.revision);
      case "move-cut":
        return review.moveCut(action.cut);
      case "generate":
        return this.generate(review, action);
      case "check": {
        const { summarizer, name, timeLimitMs } = action;
        return review.checkWithModel({ name, model: await modelOf(this.host, summarizer), timeLimitMs });
      }
      case "cancel":
        return review.cancelGeneration();
      case "accept": {
        const verdict = review.proposal?.judgement.verdict;
        const result = await review.accept(action.revision, action.approval);
        return result && this.host.log(`Accept with the verdict ${verdict}: ${result.outcome}.`);
      }
      case "discard":
        return review.discard();
      case "close":
        return review.close();
    }
  }

  private async generate(review: Review, { model, focus, brief, timeLimitMs }: Generation): Promise<void> {
    const writer = model && {
      name: model.name,
      model: await modelOf(this.host, model.summarizer),
      brief: await readSessionBrief(review.file, brief),
      timeLimitMs,
    };
    const isTaken = await review.generate({ writer, focus });
    if (writer) this.host.log(`The summariser's prose was ${isTaken ? "taken" : "not taken"}.`);
  }

  private async actOnAudit(target: Target, action: Action): Promise<View> {
    const key = keyOf(target);
    const audit = (action.type !== "start" && this.audits.get(key)) || showAudit(target, this.host.config.settings);
    if (action.type === "close") this.audits.delete(key);
    else this.audits.set(key, audit);
    const { view } = await audit;
    if (action.type === "start" && view.inForce) await dismissUnchecked(target.file);
    return view;
  }
}
