// Off Linux, a folder's watch misses what a program appends to a file that it keeps open, as Codex and SQLite do.
import { filesIn, statOf } from "./paths.ts";
import { system } from "./system/index.ts";

/** JSON Lines and SQLite's log. Other files are written whole and then closed, which the folder's watch reports. */
const isAppendedTo = (file: string): boolean => /(\.jsonl|-wal)$/.test(file);

/** Watches the files that changed last, each by itself. It does nothing on a system that has no need of it. */
export class AppendWatch {
  /** The file that changed last is at the end. `identity` tells it from a new one of the same name. */
  private readonly watched = new Map<string, { identity: string; stop(): void }>();
  private readonly onFile: (file: string) => void;
  private readonly onError: (error: unknown, file: string) => void;
  private means = system.openFileWatch;
  private newest: string[] = [];

  constructor(onFile: (file: string) => void, onError: (error: unknown, file: string) => void) {
    this.onFile = onFile;
    this.onError = onError;
  }

  /** Takes up the first of `files`, and the logs of the databases in `folders`, which can gain a session at any time. */
  async cover(files: string[], folders: string[]): Promise<void> {
    if (!this.means) return;
    const newest = files.filter(isAppendedTo).slice(0, this.means.limit);
    const logs = (await Promise.all(folders.map(filesIn))).flat().filter((file) => file.endsWith("-wal"));
    // Those that were the newest before do not displace a file that has been taken up since.
    const arrivals = newest.filter((file) => !this.newest.includes(file));
    this.newest = newest;
    for (const file of [...arrivals.reverse(), ...logs]) this.add(file);
  }

  /** For a file that was created, changed or removed. Call it before reading the file, so that no append is missed. */
  add(file: string): void {
    if (!this.means || !isAppendedTo(file)) return;
    const stats = statOf(file);
    const identity = `${stats?.ino} ${stats?.birthtimeMs}`;
    if (this.watched.get(file)?.identity !== identity) this.remove(file);
    if (!stats) return;
    try {
      const stop = this.watched.get(file)?.stop ?? this.means.start(file, stats.size, () => this.onFile(file));
      this.watched.delete(file);
      this.watched.set(file, { identity, stop });
    } catch (error) {
      this.onError(error, file);
    }
    for (const oldest of [...this.watched.keys()].slice(0, -this.means.limit)) this.remove(oldest);
  }

  close(): void {
    this.means = null;
    for (const file of this.watched.keys()) this.remove(file);
  }

  private remove(file: string): void {
    this.watched.get(file)?.stop();
    this.watched.delete(file);
  }
}
