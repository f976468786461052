// What every agent's folder provides. The engine knows agents only through these types.

import type { Json } from "../core/json.ts";
import type { WindowSource } from "../core/session/gauge.ts";
import type { Compaction, Mark, Transcript } from "../core/session/transcript.ts";
import type { RecordSearch } from "../files/last-record.ts";
import type { Head } from "../files/records.ts";
import type { Connector } from "./connector.ts";
import type { NewSession, SessionStart } from "./new-session.ts";
import type { Route } from "./route.ts";

/** Where the person works. */
export interface Scope {
  /** Absolute, with links resolved. Subfolders belong to them. */
  workspaces: string[];
  chatGlobs: string[];
}

export interface Found {
  /** The session's address: see `storageOf`. */
  file: string;
  modified: number;
  /** It names no workspace, so the gauge follows it only when the person picks it. */
  unplaced?: boolean;
}

export interface Source {
  file: string;
  head: Head;
  /**
   * The offset to read from. Above 0 only the gauge is wanted: the reader replays what it finds from there as
   * if the session began in mid-conversation. A reader that cannot do that reads everything.
   */
  start: number;
  /** The offset to stop at, when only the opening of a long session is wanted. */
  stop?: number;
}

/** What the agent's settings and process are looked up by. Small enough to keep while watching. */
export interface Identity {
  file: string;
  id: string;
  cwd?: string;
  title?: string;
  model?: string;
  provider?: string;
  /** The window, where the session records it. */
  window?: number;
}

export interface Fold {
  /** The tail is `context.slice(cut)`. */
  cut: number;
  summary: string;
  /** Its `tokens` is the estimate of the whole next prompt. */
  mark: Mark;
  tokensBefore: number;
}

/** The new text of a file beside the session's. `was` is its text as it was read, if it existed. */
export interface SideFileChange {
  sideFile: string;
  text: string;
  was?: string;
}

/** Records to append in one write, the new text of a file that has no such record, or that of a side file. */
export type Change = { append: Json[] } | { replace: string } | SideFileChange;

export interface Session extends Transcript, Identity {
  /** The bytes that were read. `start` is 0 if that is the whole session. */
  span: { start: number; end: number };
  /** Lines that could not be read. */
  broken: number[];
  /** Set if the session must not be written to: the reason, as a sentence. */
  readOnly?: string;
  /** Set if that reason is a record of a shape that we do not know. Our own fold can still be undone. */
  unknownShape?: string;
  /** Set if a newer agent than we have tested wrote it, as a sentence. A fold then needs the person's approval. */
  untested?: string;
  /** What the person should know of how the session was read, as sentences. */
  warnings?: string[];
  /** What the person has to do before the agent sees the newest fold or undo, if the session shows that. */
  advice?: string;
  /** It was last used in the agent's own VS Code panel, whose process holds it until the window is reloaded. */
  inPanel?: boolean;
  /** Set if an undo has to be written again: one of our writes was torn, and the agent would load neither state. */
  torn?: boolean;
  /** Stores the compactions that were read, for an agent that keeps only its newest. */
  rememberCompactions?(): Promise<void>;
  fold(fold: Fold): Promise<Change>;
  /** Reverses the newest compaction in force and keeps later turns. */
  /** `declared` is the fill to give an agent that keeps its own count, if not the mark's. */
  undo(compaction: Compaction, mark: Mark, declared?: number): Promise<Change>;
}

export interface Limits {
  window: number;
  windowSource: WindowSource;
  /** The fill at which the agent compacts by itself, given the window. `null` if it does not. */
  compactsAt(window: number): number | null;
}

export interface Agent {
  id: string;
  name: string;
  /** The usual size of its system prompt and tools. */
  usualPrefix: number;
  /** Whether a fold replaces the file. Such a fold is made only on the person's own command. */
  rewrites?: boolean;
  /** A `line` of its sessions is the number of a message, and not a line of a file. */
  numbersMessages?: boolean;
  /** It runs in VS Code, whose window is its companion. A fold reaches an open chat only if it keeps no tail. */
  inEditor?: boolean;
  /** Every folder that can directly hold a session, and those above them that gain such folders. They need not exist. */
  folders(scope: Scope): Promise<string[]>;
  /** The scope's sessions that a file in one of those folders holds. Never a subagent's. */
  sessionsAt(path: string, scope: Scope): Promise<Found[]>;
  /** Finds the name that a session was given, which can be anywhere in its file. */
  naming?: RecordSearch;
  /** `file` tells apart agents that share a format. */
  /** The other files on which a read of this session depends. */
  sideFiles?(file: string): string[];
  recognises(head: Head, file?: string): boolean;
  /** Mangled records are skipped. Throws only an `InputError`, or the file system's own. */
  read(source: Source): Promise<Session>;
  limits(session: Identity): Promise<Limits>;
  /** Whether a process has the session open. `null` if that cannot be known. */
  live(session: Identity): Promise<boolean | null>;
  route?: Route;
  /** The program and arguments that reopen the session, run in its `cwd`. */
  resume(session: Identity): string[] | null;
  /** A new session that opens with a text. Absent where none can be made from outside. */
  create?(start: SessionStart): Promise<NewSession>;
  /** Removes the fixed text that the agent puts around its own summaries. Leaves any other text alone. */
  unwrap(summary: string): string;
  /** How Foldcheck gets into the agent. Its code loads on first use. */
  connector?(): Promise<Connector>;
}
