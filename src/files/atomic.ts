import { randomBytes } from "node:crypto";
import { renameSync } from "node:fs";
import { open, rm, stat } from "node:fs/promises";
import { dirname } from "node:path";
import pRetry from "p-retry";
import { InputError } from "../core/errors.ts";
import { canonical, filesIn } from "./paths.ts";
import { system } from "./system/index.ts";

const IN_USE = ["EPERM", "EACCES", "EBUSY"];

/** Removes the temporary files that killed processes left beside a file. No write to it may be in progress. */
export async function removeLeftovers(file: string): Promise<void> {
  const isLeftover = (path: string) =>
    path.startsWith(file) && /^\.[\da-f]{8}\.foldcheck-tmp$/.test(path.slice(file.length));
  for (const path of (await filesIn(dirname(file))).filter(isLeftover)) await rm(path, { force: true });
}

const inUse = (file: string) =>
  new InputError(`Cannot replace ${file}: another program has it open, or it is read-only.`);

/** Windows refuses to replace a file while a reader, an indexer or a virus scanner has it open, which is seldom long. */
async function renameWhenFree(from: string, to: string, mayReplace: () => boolean): Promise<boolean> {
  const isInUse = (error: NodeJS.ErrnoException) => IN_USE.includes(error.code ?? "");
  function rename(): boolean {
    if (!mayReplace()) return false;
    renameSync(from, to);
    return true;
  }
  return pRetry(rename, { minTimeout: 5, retries: 9, shouldRetry: ({ error }) => isInUse(error) }).catch((error) => {
    throw isInUse(error) && !system.replacesOpenFiles ? Object.assign(inUse(to), { code: error.code }) : error;
  });
}

/**
 * Gives a file new content, all or nothing, even on a full disk. It keeps its mode and owner, and a new one is private.
 * `mayReplace` is asked at the last moment. If it says no, nothing changes and the result is false.
 */
export async function writeAtomically(given: string, content: Buffer | Iterable<string>, mayReplace = () => true) {
  const file = await canonical(given);
  const old = await stat(file).catch(() => undefined);
  const temporary = `${file}.${randomBytes(4).toString("hex")}.foldcheck-tmp`;
  try {
    const handle = await open(temporary, "wx", 0o600);
    try {
      await handle.writeFile(content);
      // Not every user may give a file away, and not every disk has modes.
      if (old) await handle.chown(old.uid, old.gid).catch(() => {});
      if (old) await handle.chmod(old.mode).catch(() => {});
      await handle.sync();
    } finally {
      await handle.close();
    }
    if (!(await renameWhenFree(temporary, file, mayReplace))) return false;
  } catch (error) {
    throw Object.assign(error as Error, { path: file });
  } finally {
    await rm(temporary, { force: true, maxRetries: 3 });
  }
  // The new name has to outlast a power cut before anything relies on it. Windows cannot sync a folder.
  await open(dirname(file))
    .then((folder) => folder.sync().finally(() => folder.close()))
    .catch(() => {});
  return true;
}
