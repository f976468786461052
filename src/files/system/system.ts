// What differs between Linux, macOS and Windows.
import type { PlatformPath } from "node:path";

export interface WorkingProcess {
  /** Its program and arguments, with spaces between them. */
  line: string;
  /** When it started, in milliseconds since 1970. */
  started(): Promise<number>;
}

export interface OpenFileWatch {
  /** How many of an agent's files may be watched in this way. */
  limit: number;
  /** Reports when the file grows beyond `size`. Gives the function that ends that. */
  start(file: string, size: number, onChange: () => void): () => void;
}

export interface System {
  paths: PlatformPath;
  /** Whether two names that differ only in case are the same file, on its usual disks. */
  ignoresCase: boolean;
  /** Whether a file's time of change follows the writes of a program that keeps it open. */
  datesOpenFiles: boolean;
  /** Whether a file can be replaced while a program has it open. */
  replacesOpenFiles: boolean;
  /** Set where a folder's watch stays silent on appends to a file that is kept open. */
  openFileWatch: OpenFileWatch | null;
  /** The folder in which applications keep their data. */
  applicationData(): string;
  /** Whether a process holds a lock file, which it keeps open while it does. `null` if that cannot be told. */
  isLocked(file: string): Promise<boolean | null>;
  /** Whether another process has the file open for writing. False proves nothing. */
  isOpenForWriting(file: string): Promise<boolean>;
  /** What more is known of a pid that is in use. `start` tells the process from a later one with its pid. */
  stateOf(pid: number): Promise<{ hasEnded?: boolean; start?: string }>;
  /** The other processes that work in a folder, whose links are resolved. `null` if they cannot be seen. */
  processesIn(folder: string): Promise<WorkingProcess[] | null>;
}
