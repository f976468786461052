// Tells the extension about the workspace's sessions, and the worker about what happens to them.
import { explain } from "../core/explain-error.ts";
import { COMPANION_AGENTS } from "../engine/connect.ts";
import { findAccess, isWritable, listUnfinished } from "../engine/deliver.ts";
import { forgetOfferIfShrunk, storeKey, type Watched, Watcher, watchStores } from "../engine/watch.ts";
import type { SessionInfo } from "../protocol/server.ts";
import { isLost, isQueued } from "../protocol/wording.ts";
import type { Host } from "./host.ts";
import type { WorkerProxy } from "./worker-proxy.ts";

/** No event tells that a process has ended, so running sessions are looked at again: often if the state hangs on it. */
const WAITING_CHECK_MS = 1500;
const RUNNING_CHECK_MS = 30_000;
/** An agent writes a compaction as several records. */
const SETTLE_MS = 400;

export class SessionMonitor {
  private watcher?: Watcher;
  private storeWatch?: { close(): void };
  private readonly host: Host;
  private readonly worker: WorkerProxy;
  private readonly sent = new Map<string, string>();
  private readonly filesByKey = new Map<string, string>();
  /** The id of each session's last outcome. It outlasts the session, whose file a route may move away for a moment. */
  private readonly outcomes = new Map<string, string | undefined>();
  private readonly timers = new Map<string, NodeJS.Timeout>();
  private readonly startedAt = Date.now();
  private watchingSince = 0;

  constructor(host: Host, worker: WorkerProxy) {
    this.host = host;
    this.worker = worker;
  }

  get sessions(): ReadonlyMap<string, Watched> {
    return this.watcher?.sessions ?? new Map();
  }

  async start(): Promise<void> {
    const { workspaces, settings } = this.host.config;
    const isFirst = !this.watcher;
    this.watcher?.close();
    const watcher = new Watcher(workspaces, settings, { onChange: this.onChange, onError: this.report });
    this.watcher = watcher;
    this.watchingSince = Date.now();
    this.storeWatch ??= await watchStores({ onState: this.onState, onPins: this.onPins, onError: this.report });
    await watcher.rescan();
    for (const file of this.sent.keys()) this.publish(file);
    if (isFirst && (await listUnfinished(this.report)).length) this.worker.run("drainAll").catch(this.report);
  }

  stop(): void {
    this.watcher?.close();
    this.storeWatch?.close();
    for (const timer of this.timers.values()) clearTimeout(timer);
  }

  /** Catches up with what no watcher reports: chat logs in new folders, and agents that started or stopped. */
  async rescan(folders: boolean): Promise<void> {
    if (folders) return this.watcher?.rescan();
    const recent = [...this.sessions.values()].sort((a, b) => b.found.modified - a.found.modified).slice(0, 20);
    for (const { found } of recent) await this.watcher?.refresh(found.file);
  }

  private readonly report = (error: unknown, file?: string): void => this.host.log(explain(error, file));

  private readonly onState = (key: string): void => {
    this.worker.tell("followStates");
    const file = this.filesByKey.get(key);
    if (file) void this.watcher?.refresh(file);
  };

  private readonly onPins = (): void => {
    this.worker.tell("followAll");
    this.host.notify("pins", {});
  };

  private readonly onChange = (file: string, now: Watched | undefined, before: Watched | undefined): void => {
    this.publish(file);
    if (!now) return;
    if (!before) this.filesByKey.set(storeKey(file), file);
    this.tellNews(file, now, before);
    this.scheduleWork(file, now, before);
  };

  /** Each notice is a change of the stored state, whichever process made it. */
  private tellNews(file: string, { state }: Watched, before: Watched | undefined): void {
    const { phase, outcome, reviewer } = state;
    if (phase === "awaited" && reviewer === process.pid && before?.state.phase !== phase) {
      this.host.notify("notice", { type: "review", file });
    }
    if (outcome && this.outcomes.has(file) && outcome.id !== this.outcomes.get(file)) {
      this.host.notify("notice", { type: "outcome", file, outcome });
    }
    this.outcomes.set(file, outcome?.id);
  }

  private scheduleWork(file: string, { reading, status, state }: Watched, before: Watched | undefined): void {
    const hasChanged = reading.seam !== before?.reading.seam || reading.end !== before.reading.end;
    if (hasChanged) this.worker.tell("follow", file);
    if (hasChanged && (!before || before.status.due || before.status.recordedTokens === null)) {
      forgetOfferIfShrunk(status).catch(this.report);
    }
    // Just after a fold no usage is recorded. Once there is some, the agent has replied.
    const mayBeSettled = hasChanged && state.isUnconfirmed && (!!before || status.recordedTokens !== null);
    // If the agent loads a lost change after all, its prompt jumps in size.
    const mayBeTaken =
      isLost(state.phase) && Math.abs(status.tokens - (before?.status.tokens ?? 0)) > status.tokens / 5;
    if (mayBeSettled || mayBeTaken || state.isBehind)
      this.later(`catch up ${file}`, SETTLE_MS, () => this.worker.run("catchUp", file));
    if (before && hasChanged && reading.replacements !== before.reading.replacements) {
      this.later(`audit ${file}`, SETTLE_MS, () => this.worker.run("audit", file, this.startedAt));
    }
    if (isQueued(state.phase) || reading.torn) {
      this.later(`drain ${file}`, reading.torn ? SETTLE_MS : 0, async () => {
        if (reading.torn || isWritable(await findAccess(reading.agent, reading.identity)))
          await this.worker.run("drain", file);
      });
    }
    const isWaiting = ["queued", "undo-queued", "awaited", "answered", "generating"].includes(state.phase);
    if (status.live || (isWaiting && !isQueued(state.phase))) {
      const delay = isWaiting ? WAITING_CHECK_MS : RUNNING_CHECK_MS;
      this.later(`check ${delay} ${file}`, delay, async () => this.watcher?.refresh(file));
    }
  }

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
    const info = watched && this.describeSession(watched);
    const text = JSON.stringify(info);
    if (text === this.sent.get(file)) return;
    if (info) this.sent.set(file, text);
    else this.sent.delete(file);
    this.host.notify("session", { file, info });
  }

  private describeSession({ found, reading, status, state }: Watched): SessionInfo {
    const { agent, identity, typedAt, replacements } = reading;
    return {
      ...status,
      agentName: agent.name,
      cwd: identity.cwd,
      typedAt,
      unplaced: !!found.unplaced,
      rewrites: !!agent.rewrites,
      canConnect: COMPANION_AGENTS.includes(agent.id),
      stamp: `${this.watchingSince} ${replacements}`,
      phase: state.phase,
      outcome: state.outcome,
    };
  }
}
