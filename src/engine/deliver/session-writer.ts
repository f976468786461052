// The only code that writes to a session. Callers hold the session's lock.

import { createHash } from "node:crypto";
import { type BigIntStats, constants, existsSync, readFileSync, statSync, writeSync } from "node:fs";
import { appendFile, type FileHandle, open, stat } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import * as v from "valibot";
import type { Change, SideFileChange } from "../../agents/agent.ts";
import { type Opened, openSession } from "../../agents/open.ts";
import { InputError } from "../../core/errors.ts";
import { assertShallow, isObject, tryParse } from "../../core/json.ts";
import { removeLeftovers, writeAtomically } from "../../files/atomic.ts";
import { storageOf } from "../../files/paths.ts";
import { assertReadableAfter } from "../../files/records.ts";
import { isUnwritable, Store } from "../../files/store.ts";
import { system } from "../../files/system/index.ts";

/** An append in progress. It outlives only a process that died while writing. */
export const journal = new Store("journal", v.object({ file: v.string(), offset: v.number(), text: v.string() }));

/** How long a program that opened a log just before it was replaced may take to write. */
const LATE_WRITE_MS = 50;
/** Without O_CREAT, so that a deleted session is an error and not a new file. */
const APPENDING = constants.O_RDWR | constants.O_APPEND;
const CHUNK = 2 ** 20;
const NEWLINE = 10;
const SPACE = 32;

/** A session, and its file as it was before it was read. */
export interface Seen extends Opened {
  stats: BigIntStats;
}

/** Reads a session that is about to be written, after completing any append of ours that was interrupted. */
export async function readForWrite(file: string, known?: Seen): Promise<Seen> {
  await recoverAppend(file);
  const stats = await stat(storageOf(file), { bigint: true });
  // A side file or a database can change while the file itself does not.
  const isCurrent = known && !known.agent.sideFiles && storageOf(file) === file && isSame(known.stats, stats);
  return isCurrent ? known : { ...(await openSession(file)), stats };
}

interface WriteOptions {
  /** Where the session's file is for the moment, if it has been moved since it was read. */
  path?: string;
  /** The write goes ahead even if $FOLDCHECK_HOME has no room for its journal. */
  isJournalOptional?: boolean;
}

/** False, with nothing changed, if the agent has written since the session was read. */
export async function writeChange({ session, stats }: Seen, change: Change, options: WriteOptions = {}) {
  if ("sideFile" in change) return replaceSideFile(session.file, change);
  const { path: file = session.file, isJournalOptional = false } = options;
  if (!(stats.mode & 0o222n)) throw new InputError(`${session.file} is read-only. Make it writable, then try again.`);
  return withHandle(file, APPENDING, (handle) =>
    "append" in change
      ? append({ file, handle, seen: stats }, change.append, session.file, isJournalOptional)
      : replace({ file, handle, seen: stats }, change.replace),
  );
}

interface OpenFile {
  file: string;
  handle: FileHandle;
  /** The file as it was before it was read. */
  seen: BigIntStats;
}

async function withHandle<Result>(file: string, flags: number, use: (handle: FileHandle) => Promise<Result>) {
  const handle = await open(file, flags);
  return use(handle).finally(() => handle.close());
}

const isSame = (a: BigIntStats, b: BigIntStats): boolean =>
  a.ino === b.ino && a.size === b.size && a.mtimeNs === b.mtimeNs;

/** Synchronous, as is the write that follows it, to leave another writer the least time to get in between. */
const isUntouched = ({ file, seen }: OpenFile): boolean => isSame(statSync(file, { bigint: true }), seen);

async function readBytes(handle: FileHandle, offset: number, length?: number): Promise<Buffer> {
  const buffer = Buffer.alloc(length ?? Math.max(0, (await handle.stat()).size - offset));
  return buffer.subarray(0, (await handle.read(buffer, 0, buffer.length, offset)).bytesRead);
}

async function append(
  target: OpenFile,
  records: object[],
  address: string,
  isJournalOptional: boolean,
): Promise<boolean> {
  const { file, handle, seen } = target;
  const offset = Number(seen.size);
  assertShallow(records);
  const endsLine = (await readBytes(handle, Math.max(0, offset - 1), 1))[0] === NEWLINE;
  const lines = [endsLine ? "" : "\n", ...records.map((record) => `${JSON.stringify(record)}\n`)];
  assertReadableAfter(file, offset, lines);
  const text = lines.join("");
  const bytes = Buffer.from(text);
  await journal.put(address, { file: address, offset, text }).catch((error) => {
    if (!isJournalOptional || !isUnwritable(error)) throw error;
  });
  try {
    if (!isUntouched(target)) return false;
    await appendWhole(handle, bytes, offset);
    if (bytes.equals(await readBytes(handle, offset, bytes.length))) {
      return (await stat(file, { bigint: true })).ino === seen.ino;
    }
    const at = (await readBytes(handle, 0)).lastIndexOf(bytes);
    if (at >= 0) await withdraw(file, bytes, at);
    return false;
  } finally {
    await journal.remove(address);
  }
}

/** If only part fits, as on a full disk, that part is taken back: nothing more could be appended to mend it. */
async function appendWhole(handle: FileHandle, bytes: Buffer, offset: number): Promise<void> {
  try {
    for (let done = 0; done < bytes.length; ) done += writeSync(handle.fd, bytes, done);
    await handle.sync();
  } catch (error) {
    const written = await readBytes(handle, offset, bytes.length + 1);
    if (written.length && written.equals(bytes.subarray(0, written.length))) await handle.truncate(offset);
    throw error;
  }
}

/**
 * Turns bytes of ours into a blank line, which every agent skips. They would hide a record that the agent wrote at the
 * same moment, and cutting them off could take its next record with them.
 */
function withdraw(file: string, ours: Buffer, offset: number): Promise<void> {
  const blank = ours.map((byte, index) => (byte === NEWLINE || index === ours.length - 1 ? NEWLINE : SPACE));
  return withHandle(file, constants.O_RDWR, async (handle) => {
    if (!ours.equals(await readBytes(handle, offset, ours.length))) return;
    await handle.write(blank, 0, blank.length, offset);
    await handle.sync();
  });
}

async function hashStart(handle: FileHandle, length: number): Promise<string> {
  const hash = createHash("sha256");
  for (let at = 0; at < length; at += CHUNK) hash.update(await readBytes(handle, at, Math.min(CHUNK, length - at)));
  return hash.digest("hex");
}

async function replace(target: OpenFile, text: string): Promise<boolean> {
  const { file, handle, seen } = target;
  // A program that holds the log open would go on writing to the old file, which then has no name.
  if (await system.isOpenForWriting(file)) return false;
  await removeLeftovers(file);
  if (!system.replacesOpenFiles) {
    // Windows replaces no file that is open, be it by us or by the log's program, so there no write can come late.
    await handle.close();
    return writeAtomically(file, text, () => isUntouched(target));
  }
  const old = await hashStart(handle, Number(seen.size));
  if (!(await writeAtomically(file, text, () => isUntouched(target)))) return false;
  await sleep(LATE_WRITE_MS);
  if (isSame(await handle.stat({ bigint: true }), seen)) return true;
  // The log's program wrote to the old file at the last moment. What it added is carried over; a new version wins.
  const late = await readBytes(handle, 0);
  const hasGrown = (await hashStart(handle, Number(seen.size))) === old;
  await (hasGrown ? appendFile(file, late.subarray(Number(seen.size))) : writeAtomically(file, late));
  return hasGrown;
}

/** The session's own file is left alone. The side file must be as it was read; the session may have grown. */
async function replaceSideFile(file: string, { sideFile, text, was }: SideFileChange): Promise<boolean> {
  const current = () => (existsSync(sideFile) ? new TextDecoder().decode(readFileSync(sideFile)) : undefined);
  await removeLeftovers(sideFile);
  if (!(await writeAtomically(sideFile, text, () => current() === was))) return false;
  await (await openSession(file)).session.rememberCompactions?.();
  return true;
}

/** Sees to an append that a dying process left: completes it, or withdraws what is in the way of the agent's records. */
async function recoverAppend(file: string): Promise<void> {
  const pending = await journal.get(file);
  if (!pending) return;
  const { offset } = pending;
  const bytes = Buffer.from(pending.text);
  await withHandle(file, APPENDING, async (handle) => {
    const found = await readBytes(handle, offset);
    const done = bytes.findIndex((byte, index) => byte !== found[index]);
    if (done < 0 || !found.length) return;
    if (done === found.length) return appendWhole(handle, bytes.subarray(done), offset + done);
    if (found.includes(bytes)) return withdraw(file, bytes, offset + found.indexOf(bytes));
    // An agent that does not end a torn line first has joined its own record to ours.
    const lineStart = found.subarray(0, done).lastIndexOf(NEWLINE) + 1;
    const lineEnd = found.indexOf(NEWLINE, lineStart);
    const line = found.subarray(lineStart, lineEnd < 0 ? undefined : lineEnd);
    const joint = line.lastIndexOf("{", done - lineStart);
    if (joint > 0 && isObject(tryParse(line.toString("utf8", joint)))) {
      await withdraw(file, line.subarray(0, joint), offset + lineStart);
    }
  });
  await journal.remove(file);
}
