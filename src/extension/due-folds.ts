// Acts once on a compaction that falls due in the session that the gauge follows. It imports nothing of VS Code's.
import { formatTokens, percent } from "../core/format.ts";
import { type Config, decideWhenDue } from "../protocol/config.ts";
import type { SessionInfo } from "../protocol/server.ts";
import { isAtRest } from "../protocol/wording.ts";
import { nameSession } from "./session-text.ts";

/** What `DueFolds` needs of the window. */
export interface DueHost {
  sessions: { followed?: SessionInfo; isJustPicked: boolean; get(file: string): SessionInfo | undefined };
  config(): Config;
  isTrusted(): boolean;
  /** Whether the inspector holds a proposal for the session, and whether that is in view. */
  findReview(file: string): { isOpen: boolean; isVisible: boolean };
  /** True once for each time that the session falls due, across windows and restarts. */
  claim(file: string): Promise<boolean>;
  /** Resolves to why it did not try, if it did not. */
  commit(info: SessionInfo): Promise<string | undefined>;
  /** Shows a notice, and gives the function that takes it away. */
  suggest(info: SessionInfo, message: string): () => void;
}

export class DueFolds {
  private readonly host: DueHost;
  private readonly notices = new Map<string, { about: SessionInfo; close(): void }>();
  private considered?: SessionInfo;

  constructor(host: DueHost) {
    this.host = host;
  }

  /** To be called whenever a session has changed. */
  async update(): Promise<void> {
    this.closeOutdatedNotices();
    const { sessions } = this.host;
    const [info, config] = [sessions.followed, this.host.config()];
    if (!info || !isOpenToOffer(info) || info === this.considered || config.whenDue === "nothing") return;
    if (config.whenDue === "commit" && sessions.isJustPicked) return;
    // A cache goes cold while the person is away. The gauge tells them of it, and a notice would only be in the way.
    const mayNotify = info.dueReason === "fill";
    if (!mayNotify && config.whenDue !== "commit") return;
    this.considered = info;
    if (!(await this.host.claim(info.file))) return;

    const review = this.host.findReview(info.file);
    // A draft, or a proposal that is open, is the person's to finish.
    const isUnfinished = info.phase === "draft" || review.isOpen;
    if (isUnfinished && review.isVisible) return;
    const obstacle = !this.host.isTrusted()
      ? "This workspace is not trusted."
      : isUnfinished
        ? "You have a compaction of your own under way."
        : undefined;
    const action = decideWhenDue(info, config, obstacle);
    const reason = action.type === "suggest" ? action.reason : await this.host.commit(info);
    if (mayNotify && (action.type === "suggest" || reason)) this.suggest(info, reason);
  }

  private suggest(info: SessionInfo, reason?: string): void {
    const { file, tokens, window, windowSource } = info;
    const guess = windowSource === "default" ? ` That is of a default window of ${formatTokens(window)}.` : "";
    const why = reason ? ` It was not compacted automatically. ${reason}` : "";
    this.notices.get(file)?.close();
    const close = this.host.suggest(info, `${nameSession(info)} is ${percent(tokens, window)}% full.${guess}${why}`);
    this.notices.set(file, { about: info, close });
    // It may have been compacted while the offer was being claimed.
    this.closeOutdatedNotices();
  }

  private closeOutdatedNotices(): void {
    for (const [file, { about, close }] of this.notices) {
      const info = this.host.sessions.get(file);
      // The stamp alone proves nothing: it changes whenever a plain log is read again.
      const isCompacted = info && info.stamp !== about.stamp && info.tokens < about.tokens;
      if (info && isOpenToOffer(info) && !isCompacted) continue;
      this.notices.delete(file);
      close();
    }
  }
}

const isOpenToOffer = ({ due, phase }: SessionInfo): boolean => due && (isAtRest(phase) || phase === "draft");
