// Keeps a reading of every session in a workspace up to date.
import { basename, dirname, join } from "node:path";
import type { Agent, Found, Scope } from "../../agents/agent.ts";
import { agents } from "../../agents/index.ts";
import { coalesce } from "../../core/coalesce.ts";
import { AppendWatch } from "../../files/append-watch.ts";
import { FolderWatch } from "../../files/folder-watch.ts";
import { canonical, storageOf } from "../../files/paths.ts";
import type { Config } from "../config.ts";
import { foldersOf, LOOK_BACK, newestFirst, type Report, sessionsAt, sessionsIn } from "./discovery.ts";
import { LISTED_TOGETHER, readListed } from "./listing.ts";
import { readStateSummary, type StateSummary } from "./state-summary.ts";
import { findEarliestDue, readStatus, type Status } from "./status.ts";
import { advance, type Reading, readFromEnd } from "./tail-reader.ts";

/** A record from the future must not overflow the timer. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export interface Watched {
  found: Found;
  reading: Reading;
  status: Status;
  state: StateSummary;
}

export interface WatcherEvents {
  /** `now` is absent if the session is gone, and `before` if it is new. */
  onChange(file: string, now: Watched | undefined, before: Watched | undefined): void;
  onError: Report;
}

export class Watcher {
  readonly sessions = new Map<string, Watched>();
  private readonly trackers = new Map<string, { agent: Agent; found: Found; update(): Promise<void> }>();
  private readonly perAgent: { watch: FolderWatch; appends: AppendWatch; rescan(): Promise<void> }[];
  private readonly scope: Scope;
  private readonly settings: Config;
  private readonly events: WatcherEvents;
  /** For each session with a warm cache, the timer that looks again when it goes cold. */
  private readonly expiries = new Map<string, NodeJS.Timeout>();
  private newestTyped = 0;
  private isClosed = false;

  constructor(workspaces: string[], settings: Config, events: WatcherEvents) {
    this.scope = { workspaces, chatGlobs: settings.chatGlobs };
    this.settings = settings;
    this.events = events;
    this.perAgent = agents.map((agent) => {
      const rescan = coalesce(() => this.scan(agent, watch, appends));
      const onFile = (path: string) => void this.touch(agent, path, appends, rescan);
      const appends: AppendWatch = new AppendWatch(onFile, events.onError);
      const watch: FolderWatch = new FolderWatch({ onFile, onShape: rescan, onError: events.onError });
      return { watch, appends, rescan };
    });
  }

  /** Starts watching, or catches up with folders that no watcher covers. */
  async rescan(): Promise<void> {
    await Promise.all(this.perAgent.map(({ rescan }) => rescan()));
    // Timers stand still while the computer sleeps.
    await Promise.all([...this.expiries.keys()].map((file) => this.refresh(file)));
  }

  /** Looks again at what can change without a write to the session, such as whether it is running. */
  async refresh(file: string): Promise<void> {
    await this.trackers.get(file)?.update();
  }

  close(): void {
    this.isClosed = true;
    for (const timer of this.expiries.values()) clearTimeout(timer);
    for (const { watch, appends } of this.perAgent) for (const each of [watch, appends]) each.close();
  }

  private async scan(agent: Agent, watch: FolderWatch, appends: AppendWatch): Promise<void> {
    const { onError } = this.events;
    let folders: string[];
    do folders = await foldersOf(agent, this.scope, onError);
    while (await watch.set(folders));
    const earlier = [...this.trackers.values()].filter((tracker) => tracker.agent === agent);
    const all = newestFirst(await sessionsIn(agent, folders, this.scope, onError));
    const files = new Set(all.map(({ file }) => file));
    await appends.cover([...files], folders);
    for (const { found } of earlier) if (!files.has(found.file)) this.forget(found.file);
    // The newest go first and alone, so they show at once, and tell which of the others need only be skimmed.
    for (let from = 0, width = 1; from < all.length; from += width, width = Math.min(2 * width, LISTED_TOGETHER)) {
      const isChanged = ({ file, modified }: Found) => this.trackers.get(file)?.found.modified !== modified;
      const changed = all.slice(from, from + width).filter(isChanged);
      await Promise.all(changed.map((found) => this.track(agent, found)));
    }
  }

  private async touch(agent: Agent, path: string, appends: AppendWatch, rescan: () => Promise<void>): Promise<void> {
    appends.add(path);
    const found = await sessionsAt(agent, path, this.scope, this.events.onError);
    if (!found.length) return this.refresh(join(await canonical(dirname(path)), basename(path)));
    const isNew = found.some(({ file }) => !this.trackers.has(file));
    for (const session of found) {
      if (session.file !== path) appends.add(session.file);
      // Two appends can share a timestamp, so it is trusted only where a file holds many sessions.
      const isShared = storageOf(session.file) !== session.file;
      const isCurrent = isShared && this.trackers.get(session.file)?.found.modified === session.modified;
      if (!isCurrent) await this.track(agent, session);
    }
    // A new file may take an older one's place, as when a thread is reverted or converted.
    if (isNew) await rescan();
  }

  private forget(file: string): void {
    const before = this.sessions.get(file);
    this.trackers.delete(file);
    this.sessions.delete(file);
    if (before && !this.isClosed) this.events.onChange(file, undefined, before);
  }

  private track(agent: Agent, found: Found): Promise<void> {
    const tracker = this.trackers.get(found.file) ?? { agent, found, update: coalesce(() => this.update(found.file)) };
    tracker.found = found;
    this.trackers.set(found.file, tracker);
    return tracker.update();
  }

  /** Only a session that could be the one that the person typed in last is searched for its last prompt. */
  private async readFirst({ file, modified }: Found): Promise<Reading> {
    if (modified > this.newestTyped) return readFromEnd(file, this.settings, LOOK_BACK);
    return (await readListed(file, this.settings)).reading;
  }

  private awaitExpiry({ file, cache: { state, expiresAt } }: Status): void {
    clearTimeout(this.expiries.get(file));
    this.expiries.delete(file);
    if (state !== "warm" || !expiresAt) return;
    const wait = Math.min(expiresAt - Date.now(), LONGEST_TIMER_MS);
    this.expiries.set(file, setTimeout(() => this.refresh(file), wait).unref());
  }

  private async update(file: string): Promise<void> {
    const found = this.trackers.get(file)?.found;
    const before = this.sessions.get(file);
    if (!found || this.isClosed) return;
    try {
      const reading = before
        ? await advance(before.reading, this.settings, findEarliestDue(before.status, before.reading))
        : await this.readFirst(found);
      if (!found.unplaced) this.newestTyped = Math.max(this.newestTyped, reading.typedAt);
      const [status, state] = await Promise.all([
        readStatus(reading, this.settings),
        readStateSummary(file, (error) => this.events.onError(error, file)),
      ]);
      if (!this.trackers.has(file)) return;
      this.sessions.set(file, { found, reading, status, state });
      this.awaitExpiry(status);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ENOENT") this.events.onError(error, file);
      this.sessions.delete(file);
    }
    if (!this.isClosed && (before || this.sessions.has(file)))
      this.events.onChange(file, this.sessions.get(file), before);
  }
}
