import { type FSWatcher, watch } from "node:fs";
import { stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { comparable } from "./paths.ts";
import { system } from "./system/index.ts";

interface WatchedFolder {
  watcher: FSWatcher;
  /** Tells a folder from a new one of the same name, which the old watcher does not see. */
  identity: string;
}

export interface FolderEvents {
  onFile(path: string): void;
  /** A folder came or went, so the set of folders should be worked out again. */
  onShape(): void;
  onError(error: unknown, folder: string): void;
}

async function identityOf(path: string): Promise<string | undefined> {
  const stats = await stat(path).catch(() => undefined);
  return stats?.isDirectory() ? `${stats.ino} ${stats.birthtimeMs}` : undefined;
}

/** Watches folders without polling. One that does not exist yet is awaited from its nearest ancestor. */
export class FolderWatch {
  private readonly watched = new Map<string, WatchedFolder>();
  private readonly events: FolderEvents;
  private wanted = new Set<string>();
  private awaited = new Set<string>();
  private isClosed = false;

  constructor(events: FolderEvents) {
    this.events = events;
  }

  /** Resolves to whether a watcher was added. What was created before it started has then to be looked for. */
  async set(folders: string[]): Promise<boolean> {
    const present = new Map<string, string>();
    const awaited = new Set<string>();
    for (let folder of folders) {
      let identity = await identityOf(folder);
      for (; !identity && dirname(folder) !== folder; identity = await identityOf(folder)) {
        awaited.add(comparable(folder));
        folder = dirname(folder);
      }
      if (identity) present.set(folder, identity);
    }
    if (this.isClosed) return false;
    [this.wanted, this.awaited] = [new Set(folders), awaited];
    for (const [folder, { watcher, identity }] of this.watched) {
      if (present.get(folder) === identity) continue;
      watcher.close();
      this.watched.delete(folder);
    }
    const missing = [...present].filter(([folder]) => !this.watched.has(folder));
    return missing.map(([folder, identity]) => this.add(folder, identity)).includes(true);
  }

  close(): void {
    this.isClosed = true;
    for (const { watcher } of this.watched.values()) watcher.close();
  }

  private add(folder: string, identity: string): boolean {
    const onError = (error: unknown) => {
      this.events.onError(error, folder);
      this.drop(folder);
    };
    try {
      const watcher = watch(folder, (type, name) => void this.handle(folder, type, name ?? ""));
      this.watched.set(folder, { identity, watcher: watcher.on("error", onError) });
      return true;
    } catch (error) {
      this.events.onError(error, folder);
      return false;
    }
  }

  /** Ends a watcher that is of no more use. If its folder is still there, or comes back, that gets a new one. */
  private drop(folder: string): void {
    this.watched.get(folder)?.watcher.close();
    this.watched.delete(folder);
    this.events.onShape();
  }

  private async handle(folder: string, type: string, name: string): Promise<void> {
    // Windows reports a deleted folder under its full path, and repeats that without end until the watcher is closed.
    if (system.paths.parse(name).root.length > 1) return this.drop(folder);
    const path = join(folder, name);
    if (this.awaited.has(comparable(path)) || (type === "rename" && name === basename(folder))) this.events.onShape();
    if (!this.wanted.has(folder)) return;
    if (type === "rename" && (await identityOf(path))) this.events.onShape();
    else this.events.onFile(path);
  }
}
