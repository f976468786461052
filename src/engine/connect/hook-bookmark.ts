// Lets a hook see from the new bytes of a session alone that it has nothing to do. It runs on every tool call, before
// the engine is loaded, so it imports next to nothing.
import {
  closeSync,
  mkdirSync,
  openSync,
  readFileSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import type { HookCall, HookProtocol } from "../../agents/hook-protocol.ts";
import { foldcheckHome } from "../../files/paths.ts";

/** Where a session's file was when a hook last found nothing left to do. Only a cache: without it, the session is read. */
export interface Bookmark {
  file: string;
  inode: number;
  size: number;
  sideFileTime: number;
  /** The agent's process, where the hooks keep track of it. */
  pid?: number;
  /** No less than the fill at `size`. */
  tokens: number;
  /** The fill at which the record has to be sent ahead of a compaction. */
  actsAt: number | null;
}

/** Read again, since the last record may have been half written, and a document's new messages go before its end. */
const OVERLAP = { appended: 64, rewritten: 256 * 1024 };
const MAX_NEW_BYTES = 32 * 2 ** 20;
/** Fewer than the gauge counts, so that the fill is never taken to be lower than it is. */
const BYTES_PER_TOKEN = 3;

export const bookmarksFolder = (agent: string): string => foldcheckHome("hook-bookmarks", agent);

const bookmarkPath = (agent: string, file: string): string =>
  join(bookmarksFolder(agent), `${`${basename(dirname(file))}-${basename(file)}`.slice(-120)}.json`);

/** Taken before the session is read, so that nothing written meanwhile is passed over. */
export function readPosition({ sideFile }: HookProtocol, file: string) {
  const { ino: inode, size } = statSync(file);
  const sideFileTime = (sideFile && statSync(sideFile(file), { throwIfNoEntry: false })?.mtimeMs) || 0;
  return { file, inode, size, sideFileTime };
}

export function saveBookmark(agent: string, bookmark: Bookmark): void {
  const path = bookmarkPath(agent, bookmark.file);
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileSync(`${path}.${process.pid}`, JSON.stringify(bookmark), { mode: 0o600 });
  renameSync(`${path}.${process.pid}`, path);
}

export const removeBookmark = (agent: string, file: string): void => rmSync(bookmarkPath(agent, file), { force: true });

function readBytes(file: string, start: number, end: number): string {
  const bytes = Buffer.allocUnsafe(end - start);
  const descriptor = openSync(file, "r");
  try {
    return bytes.toString("latin1", 0, readSync(descriptor, bytes, 0, bytes.length, start));
  } finally {
    closeSync(descriptor);
  }
}

/** If nothing since the bookmark can call for an answer, moves it to the end of the file and gives true. */
export function advanceBookmark(
  agent: string,
  protocol: HookProtocol,
  { file, moment }: HookCall,
  pid?: number,
): boolean {
  if (moment === "open" || moment === "close") return false;
  try {
    const mark: Bookmark = JSON.parse(readFileSync(bookmarkPath(agent, file), "utf8"));
    const now = readPosition(protocol, file);
    const growth = now.size - mark.size;
    const isSameFile = mark.file === file && mark.inode === now.inode && mark.sideFileTime === now.sideFileTime;
    if (!isSameFile || (mark.pid && mark.pid !== pid) || !(growth >= 0 && growth <= MAX_NEW_BYTES)) return false;
    if (!growth) return true;
    const start = Math.max(0, mark.size - (protocol.sideFile ? OVERLAP.rewritten : OVERLAP.appended));
    const added = readBytes(file, start, now.size);
    if (protocol.compaction?.test(added)) return false;
    const usage = protocol.usage && [...added.matchAll(protocol.usage)].findLast(([, tokens]) => Number(tokens));
    const tokens = usage
      ? Number(usage[1]) + (added.length - usage.index) / BYTES_PER_TOKEN
      : mark.tokens + growth / BYTES_PER_TOKEN;
    if (mark.actsAt !== null && tokens >= mark.actsAt) return false;
    saveBookmark(agent, { ...mark, ...now, tokens });
    return true;
  } catch {
    return false;
  }
}
