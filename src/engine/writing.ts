// The only code that writes to a session. Callers hold the session's lock.
import { constants } from "node:fs";
import { type FileHandle, open, rm, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import writeAtomically from "write-file-atomic";
import type { Change } from "../agents/agent.ts";
import { type Opened, openSession } from "../agents/open.ts";
import { InputError } from "../core/errors.ts";
import { foldcheckHome } from "../files/paths.ts";
import { digest, makePrivateFolder, Store } from "../files/store.ts";

/** An append in progress. It outlives only a process that died while writing. */
export const journal = new Store<{ file: string; offset: number; text: string }>("journal");

const ATTEMPTS = 5;

/** Gives the change for the session as just read, or `undefined` to write nothing. */
export type Plan = (opened: Opened) => Promise<Change | undefined>;

/** Plans and writes a change, planning again whenever the agent wrote in between. False if the plan declined. */
export async function changeSession(file: string, plan: Plan): Promise<boolean> {
  await finishTornAppend(file);
  const missed: Buffer[] = [];
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const reader = await open(file);
    try {
      const seen = await reader.stat({ bigint: true });
      const change = await plan(missed.length ? await openWithout(file, reader, missed) : await openSession(file));
      if (!change) return false;
      if (!(seen.mode & 0o222n)) throw new InputError(`${file} is read-only.`);
      // Without O_CREAT, so that a deleted session is an error and not a new file.
      const writer = await open(file, constants.O_RDWR | constants.O_APPEND);
      try {
        const isUntouched = async () => {
          const now = await writer.stat({ bigint: true });
          return now.ino === seen.ino && now.size === seen.size && now.mtimeNs === seen.mtimeNs;
        };
        const target = { file, handle: writer, size: Number(seen.size), isUntouched };
        if (await ("append" in change ? append(target, change.append, missed) : replace(target, change.replace))) {
          return true;
        }
      } finally {
        await writer.close();
      }
    } finally {
      await reader.close();
    }
  }
  throw new InputError(`${file} keeps changing. Close the program that writes to it, then try again.`);
}

interface Target {
  file: string;
  handle: FileHandle;
  size: number;
  isUntouched(): Promise<boolean>;
}

async function bytesAt(handle: FileHandle, offset: number, length: number): Promise<Buffer> {
  const { buffer, bytesRead } = await handle.read(Buffer.alloc(length), 0, length, offset);
  return buffer.subarray(0, bytesRead);
}

async function append({ file, handle, size, isUntouched }: Target, records: object[], missed: Buffer[]) {
  const endsLine = (await bytesAt(handle, Math.max(0, size - 1), 1))[0] === 10;
  const text = `${endsLine ? "" : "\n"}${records.map((record) => `${JSON.stringify(record)}\n`).join("")}`;
  const bytes = Buffer.from(text);
  await journal.put(file, { file, offset: size, text });
  try {
    if (!(await isUntouched())) return false;
    await appendWhole(handle, bytes, size);
    if (bytes.equals(await bytesAt(handle, size, bytes.length))) return true;
    // The agent's record got in first, so ours knows nothing of it and has to be written again.
    missed.push(bytes.subarray(endsLine ? 0 : 1));
    return false;
  } finally {
    await journal.remove(file);
  }
}

/** If only part fits, as on a full disk, that part is taken back: nothing more could be appended to mend it. */
async function appendWhole(handle: FileHandle, bytes: Buffer, offset: number): Promise<void> {
  try {
    for (let done = 0; done < bytes.length; ) done += (await handle.write(bytes, done)).bytesWritten;
    await handle.sync();
  } catch (error) {
    const written = await bytesAt(handle, offset, bytes.length + 1);
    if (written.equals(bytes.subarray(0, written.length))) await handle.truncate(offset);
    throw error;
  }
}

async function replace({ file, handle, isUntouched }: Target, text: string): Promise<boolean> {
  if (!(await isUntouched())) return false;
  await writeAtomically(file, text);
  if (await isUntouched()) return true;
  // The log's program wrote to the old file at the last moment, so that file is put back.
  await writeAtomically(file, await handle.readFile());
  return false;
}

/** The session as it would be without our own misplaced records. */
async function openWithout(file: string, reader: FileHandle, ours: Buffer[]): Promise<Opened> {
  const bytes = ours.reduce(
    (rest, part) => {
      const at = rest.lastIndexOf(part);
      return at < 0 ? rest : Buffer.concat([rest.subarray(0, at), rest.subarray(at + part.length)]);
    },
    await reader.readFile(),
  );
  const folder = foldcheckHome("scratch", digest(file));
  await makePrivateFolder(folder);
  try {
    await writeFile(join(folder, basename(file)), bytes);
    const { agent, session } = await openSession(join(folder, basename(file)));
    return { agent, session: { ...session, file } };
  } finally {
    await rm(folder, { recursive: true });
  }
}

/** Completes an append that a dying process left half written, if nothing has been written after it. */
export async function finishTornAppend(file: string): Promise<void> {
  const pending = await journal.get(file);
  if (!pending) return;
  const handle = await open(file, constants.O_RDWR | constants.O_APPEND);
  try {
    const bytes = Buffer.from(pending.text);
    const written = await bytesAt(handle, pending.offset, bytes.length);
    if (written.length && written.length < bytes.length && written.equals(bytes.subarray(0, written.length))) {
      await appendWhole(handle, bytes.subarray(written.length), pending.offset + written.length);
    }
  } finally {
    await handle.close();
  }
  await journal.remove(file);
}
