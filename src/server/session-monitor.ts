// Tells the extension about the workspace's sessions, and the worker about what happens to them.
import { coalesce } from "../core/coalesce.ts";
import { explain } from "../core/explain-error.ts";
import { receipts } from "../engine/commit/confirmation.ts";
import { jobs } from "../engine/commit/queue.ts";
import { journal } from "../engine/commit/session-writer.ts";
import { COMPANION_AGENTS } from "../engine/connect/installer.ts";
import { announcements, identifyProcess } from "../engine/connect/presence.ts";
import { pinLists } from "../engine/preferences/pins.ts";
import { handoffs, reviewers } from "../engine/review/agent-review.ts";
import { type Watched, Watcher } from "../engine/watch/watcher.ts";
import { FolderWatch } from "../files/folder-watch.ts";
import type { SessionInfo } from "../protocol/server.ts";
import type { Host } from "./host.ts";
import type { WorkerProxy } from "./worker-proxy.ts";

/** No event tells that a process has ended, so running sessions are looked at again: often if a job waits for that. */
const WAITING_CHECK_MS = 1500;
const RUNNING_CHECK_MS = 30_000;
/** An agent writes a compaction as several records. */
const SETTLE_MS = 400;

const STORES = [jobs, receipts, announcements, handoffs, pinLists];

export class SessionMonitor {
  private watcher?: Watcher;
  private readonly host: Host;
  private readonly worker: WorkerProxy;
  private readonly stores: FolderWatch;
  private readonly sent = new Map<string, string>();
  private readonly timers = new Map<string, NodeJS.Timeout>();
  private readonly startedAt = Date.now();
  private pending = new Map<string, SessionInfo["pending"]>();
  private unconfirmed = new Set<string>();
  private awaited = new Set<string>();
  private announced = new Set<string>();
  private pinChanges = 0;

  constructor(host: Host, worker: WorkerProxy) {
    this.host = host;
    this.worker = worker;
    const onFile = (path: string) => {
      if (path.startsWith(pinLists.folder)) this.pinsChanged();
      void this.readStores();
    };
    this.stores = new FolderWatch({ onFile, onShape: () => void this.watchStores(), onError: this.report });
  }

  get sessions(): ReadonlyMap<string, Watched> {
    return this.watcher?.sessions ?? new Map();
  }

  async start(): Promise<void> {
    const { workspaces, settings, reviewSeconds: seconds } = this.host.config;
    const isFirst = !this.watcher;
    this.watcher?.close();
    const watcher = new Watcher(workspaces, settings, { onChange: this.onChange, onError: this.report });
    this.watcher = watcher;
    const key = String(process.pid);
    const reviewer = { ...(await identifyProcess(process.pid)), workspaces, seconds };
    await (seconds ? reviewers.put(key, reviewer) : reviewers.remove(key)).catch(this.report);
    await watcher.rescan();
    for (const file of this.sent.keys()) this.publish(file);
    await this.watchStores();
    const isBehind = isFirst && this.pending.size + (await journal.all(this.report)).length > 0;
    if (isBehind) this.worker.run("applyAll").catch(this.report);
  }

  /** Catches up with what no watcher reports: chat logs in new folders, and agents that started or stopped. */
  async rescan(folders: boolean): Promise<void> {
    if (folders) return this.watcher?.rescan();
    const recent = [...this.sessions.values()].sort((a, b) => b.found.modified - a.found.modified).slice(0, 20);
    for (const { found } of recent) await this.watcher?.refresh(found.file);
  }

  private readonly report = (error: unknown, file?: string): void => this.host.log(explain(error, file));

  private readonly watchStores = coalesce(async () => {
    while (await this.stores.set(STORES.map((store) => store.folder))) this.pinsChanged();
    await this.readStores();
  });

  private readonly readStores = coalesce(async () => {
    const [allJobs, allReceipts, allHandoffs, companions] = await Promise.all([
      jobs.all(this.report),
      receipts.all(this.report),
      handoffs.all(this.report),
      announcements.all(this.report),
    ]);
    const earlier = { pending: this.pending, awaited: this.awaited, announced: this.announced };
    this.pending = new Map<string, SessionInfo["pending"]>([
      ...allReceipts.filter(({ lost }) => lost).map(({ fold }) => [fold.file, "lost"] as const),
      ...allJobs.map((job) => [job.file, job.returned ? "returned" : "fold" in job ? "fold" : "undo"] as const),
    ]);
    this.unconfirmed = new Set(allReceipts.flatMap(({ fold, lost }) => (lost ? [] : fold.file)));
    this.announced = new Set(companions.map(({ file }) => file));
    this.awaited = new Set(allHandoffs.flatMap(({ fold, reviewer }) => (reviewer === process.pid ? fold.file : [])));

    for (const file of this.awaited) {
      if (earlier.awaited.has(file)) continue;
      this.worker.tell("reviewBegan", file);
      this.host.notify("notice", { type: "review", file });
    }
    for (const file of earlier.awaited) if (!this.awaited.has(file)) this.worker.tell("reviewEnded", file);
    for (const [file, was] of earlier.pending) {
      const hasEnded = (was === "fold" || was === "undo") && this.pending.get(file) !== was;
      if (hasEnded && this.sessions.has(file)) this.worker.run("jobEnded", file, was).catch(this.report);
    }
    for (const file of new Set([...this.pending.keys(), ...earlier.announced, ...this.announced])) {
      await this.watcher?.refresh(file);
    }
    for (const file of this.sessions.keys()) this.publish(file);
  });

  private pinsChanged(): void {
    this.pinChanges++;
    for (const file of this.sessions.keys()) this.worker.tell("follow", file);
  }

  private readonly onChange = (file: string, now: Watched | undefined, before: Watched | undefined): void => {
    this.publish(file);
    if (!now) return;
    const isWaiting = this.pending.get(file) === "fold" || this.pending.get(file) === "undo";
    const hasChanged = now.reading.seam !== before?.reading.seam || now.reading.end !== before.reading.end;
    if (hasChanged) this.worker.tell("follow", file);
    if (hasChanged && this.unconfirmed.has(file))
      this.later(`confirm ${file}`, SETTLE_MS, () => this.worker.run("confirm", file));
    if (now.reading.torn) this.later(`mend ${file}`, SETTLE_MS, () => this.worker.run("mend", file));
    if (before && hasChanged && now.reading.replacements !== before.reading.replacements) {
      this.later(`audit ${file}`, SETTLE_MS, () => this.worker.run("audit", file, this.startedAt));
    }
    if (isWaiting && !now.status.live) this.later(`apply ${file}`, 0, () => this.worker.run("applyJob", file));
    if (now.status.live) {
      const delay = isWaiting ? WAITING_CHECK_MS : RUNNING_CHECK_MS;
      this.later(`check ${delay} ${file}`, delay, async () => this.watcher?.refresh(file));
    }
  };

  private later(key: string, delay: number, work: () => Promise<unknown>): void {
    if (this.timers.has(key)) return;
    const run = () => {
      this.timers.delete(key);
      work().catch(this.report);
    };
    this.timers.set(key, setTimeout(run, delay));
  }

  private publish(file: string): void {
    const watched = this.sessions.get(file);
    const info = watched && this.infoOf(watched);
    const text = JSON.stringify(info);
    if (text === this.sent.get(file)) return;
    if (info) this.sent.set(file, text);
    else this.sent.delete(file);
    this.host.notify("session", { file, info });
  }

  private infoOf({ found, reading, status }: Watched): SessionInfo {
    const { agent, identity, typedAt, replacements } = reading;
    return {
      ...status,
      agentName: agent.name,
      cwd: identity.cwd,
      typedAt,
      unplaced: !!found.unplaced,
      rewrites: !!agent.rewrites,
      canConnect: COMPANION_AGENTS.includes(agent.id),
      stamp: `${replacements} ${this.pinChanges}`,
      pending: this.pending.get(found.file),
    };
  }
}
