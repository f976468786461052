// The reviews and audits that inspectors have open. Each is opened on demand, so a restart loses nothing.
import { isDeepStrictEqual } from "node:util";
import { explain } from "../core/explain-error.ts";
import { type BaseReview, dismissUnchecked, Review } from "../engine/compact.ts";
import { ContinuationReview, sourceOfKey } from "../engine/continue.ts";
import type { Question, RowsAnswer } from "../protocol/rows.ts";
import type { Action } from "../protocol/server.ts";
import { keyOf, type Target, TEXT_ID, type View } from "../protocol/view.ts";
import { type Host, REFRESH_DELAY_MS } from "./host.ts";
import { type AnyReview, applyAction } from "./review-actions.ts";
import { showAudit, showReview, type ViewWithRows } from "./views/review-view.ts";

interface OpenReview {
  review: AnyReview;
  shown?: ViewWithRows;
  /** How many actions on it are under way. */
  actions: number;
  refresh?: NodeJS.Timeout;
}

export class OpenReviews {
  /** Called after each change to a review. */
  onChange: (review: BaseReview) => Promise<void> = async () => {};
  private readonly reviews = new Map<string, OpenReview>();
  private readonly audits = new Map<string, Promise<ViewWithRows>>();
  private readonly host: Host;

  constructor(host: Host) {
    this.host = host;
  }

  async act(target: Target, action: Action): Promise<View> {
    if (target.compaction) return this.actOnAudit(target, action);
    const open = this.open(target);
    open.actions++;
    try {
      await applyAction(this.host, open.review, target, action);
    } finally {
      // An action that was asked for meanwhile, such as opening it again, still needs the review.
      if (!--open.actions && !open.review.snapshot) this.reviews.delete(target.file);
    }
    return (open.shown ?? (await showReview(open.review, this.host.config.settings))).view;
  }

  async ask(target: Target, question: Question): Promise<RowsAnswer> {
    const { rows } = (await this.audits.get(keyOf(target))) ?? this.reviews.get(target.file)?.shown ?? {};
    return rows?.answer(question) ?? null;
  }

  find(file: string): AnyReview | undefined {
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

  private update(review: BaseReview, reread: boolean): void {
    review.refresh(reread).catch((error) => this.host.log(explain(error, review.file)));
  }

  private open({ file, destination = { id: TEXT_ID } }: Target): OpenReview {
    const known = this.reviews.get(file);
    if (known) return known;
    const settings = () => this.host.config.settings;
    const onChange = async () => {
      const before = open.shown?.view;
      open.shown = await showReview(open.review, settings());
      const isNew = open.review.snapshot && !isDeepStrictEqual(open.shown.view, before);
      if (isNew) this.host.notify("view", open.shown.view);
      await this.onChange(open.review);
    };
    const source = sourceOfKey(file);
    const host = { settings, onChange };
    const review = source ? new ContinuationReview(source, destination, host) : new Review(file, host);
    const open: OpenReview = { review, actions: 0 };
    this.reviews.set(file, open);
    return open;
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
