// The audited compactions of the sessions that are listed. An audit reads a whole session, so only those are asked for.
import { EventEmitter } from "vscode";
import { coalesce } from "../core/coalesce.ts";
import type { CompactionInfo, SessionInfo } from "../protocol/server.ts";
import type { Server } from "./client/server.ts";

export class Compactions {
  private readonly judged = new EventEmitter<void>();
  /** Fires when `hasFailed` has a new answer for some session. */
  readonly onFailure = this.judged.event;
  private readonly asked = new Map<string, { stamp: string; modified: number; found: Promise<CompactionInfo[]> }>();
  private readonly failed = new Set<string>();
  private readonly waiting = new Map<string, SessionInfo>();
  private readonly server: Server;

  constructor(server: Server) {
    this.server = server;
  }

  /**
   * Newest first. Where some have no verdict yet, asking again judges more. What they have saved grows with the session,
   * and is measured again once the answer is `maxLagMs` behind it.
   */
  async list({ file, stamp, modified }: SessionInfo, maxLagMs = Infinity): Promise<CompactionInfo[]> {
    let known = this.asked.get(file);
    const isBehind = known && modified - known.modified > maxLagMs && (await known.found).length > 0;
    if (known?.stamp !== stamp || isBehind)
      known = { stamp, modified, found: this.server.request("compactions", { file }) };
    this.asked.set(file, known);
    const compactions = await known.found.catch((error) => {
      this.asked.delete(file);
      throw error;
    });
    if (compactions.some(({ verdict }) => !verdict)) this.asked.delete(file);
    if (stillLoses(compactions) !== this.failed.has(file)) {
      if (!this.failed.delete(file)) this.failed.add(file);
      this.judged.fire();
    }
    return compactions;
  }

  /** For when the pins have changed, which can change a verdict. */
  forget(): void {
    this.asked.clear();
  }

  hasFailed({ file }: SessionInfo): boolean {
    return this.failed.has(file);
  }

  /** Audits these sessions one at a time, so that whatever the person asks for waits behind one at most. */
  check(sessions: SessionInfo[]): void {
    for (const info of sessions) this.waiting.set(info.file, info);
    void this.work();
  }

  private readonly work = coalesce(async () => {
    for (const [file, info] of this.waiting) {
      this.waiting.delete(file);
      // Opening the session's row shows the error.
      await this.list(info).catch(() => {});
    }
  });
}

/** Our own summaries are made from the originals, so they make up for every compaction before them. */
function stillLoses(newestFirst: CompactionInfo[]): boolean {
  const decisive = newestFirst.find(({ undone, by, verdict }) => !undone && (verdict === "fail" || by === "foldcheck"));
  return decisive?.verdict === "fail";
}
