// Entry point: finds and removes what $FOLDCHECK_HOME holds about sessions that are gone, and plain logs' originals.
import { readFile, rm } from "node:fs/promises";
import { dirname } from "node:path";
import { eraseOriginal } from "../agents/chat/originals.ts";
import { listOriginals as listStored } from "../agents/chat/recovery.ts";
import { openSession } from "../agents/open.ts";
import { object, text, tryParse } from "../core/json.ts";
import { withLock } from "../files/lock.ts";
import { filesIn, foldcheckHome, isMissing, storageOf } from "../files/paths.ts";
import { digest } from "../files/store.ts";
import { findCompanion } from "./connect/presence.ts";
import { sourceOfKey } from "./continue.ts";

export { saveOriginal } from "../agents/chat/recovery.ts";

/** All that is stored about one session. */
export interface Leftover {
  file: string;
  /** How many copies of a plain log from before a fold are among it. Without them no fold of that log can be undone. */
  originals: number;
  bytes: number;
  paths: string[];
}

/** The folders whose files each concern one session, those of earlier releases included. */
const FOLDERS = [
  ...[
    "sessions",
    "journal",
    "originals",
    "rewrites",
    "sidefiles",
    "continuations",
    "pins",
    "briefs",
    "offers",
    "hooks",
  ],
  ...["drafts", "handoffs", "queue", "receipts"],
];

/** "" for a folder's pins, and for a file that is damaged or of a later version. */
function readOwner(content: string): string {
  const { v, file, fold, owner, session, opening } = object(tryParse(content));
  const key = text(file) || text(object(fold).file) || (session || opening ? text(owner) : "");
  return v === 1 ? (sourceOfKey(key) ?? key) : "";
}

/** A companion announces a new session before its agent has written it. */
const isGone = async (file: string): Promise<boolean> => isMissing(storageOf(file)) && !(await findCompanion(file));

/** The ids of the folds in a log. They lead to its originals even if it has been moved since. */
async function findFoldIds(log?: string): Promise<Set<string>> {
  const opened = log ? await openSession(log).catch(() => undefined) : undefined;
  return new Set(opened?.session.compactions.map(({ id }) => id));
}

/** The stored originals of a log, which need not exist any more, or of all logs. Newest first. */
export async function listOriginals(log?: string) {
  const ids = await findFoldIds(log);
  return (await listStored()).filter(({ id, file }) => !log || file === log || ids.has(id));
}

/** Of every session that is no longer at its path, or with `log` the originals of that one, gone or not. */
export async function findLeftovers(log?: string): Promise<Leftover[]> {
  const found = new Map<string, Leftover>();
  const ids = await findFoldIds(log);
  const isOfLog = (content: string) => ids.has(text(object(object(tryParse(content)).mark).id));
  for (const folder of log ? ["originals"] : FOLDERS) {
    for (const path of await filesIn(foldcheckHome(folder))) {
      const content = await readFile(path, "utf8").catch(() => "");
      const file = readOwner(content);
      if (!file || !(log ? file === log || isOfLog(content) : await isGone(file))) continue;
      const leftover = found.get(file) ?? { file, originals: 0, bytes: 0, paths: [] };
      leftover.originals += Number(folder === "originals");
      leftover.bytes += Buffer.byteLength(content);
      leftover.paths.push(path);
      found.set(file, leftover);
    }
  }
  return [...found.values()].sort((a, b) => b.bytes - a.bytes);
}

/** Removes what `findLeftovers` finds now, and gives it. `files` limits that to the sessions that the person chose. */
export async function removeLeftovers(log?: string, files?: string[]): Promise<Leftover[]> {
  const leftovers = (await findLeftovers(log)).filter(({ file }) => files?.includes(file) ?? true);
  for (const { file, paths } of leftovers) {
    await withLock(file, async () => {
      for (const path of paths) {
        await (dirname(path) === foldcheckHome("originals") ? eraseOriginal(path) : rm(path, { force: true }));
      }
      // An earlier release's last notice does not name its session.
      if (!log) await rm(foldcheckHome("outcomes", `${digest(file)}.json`), { force: true });
    });
  }
  return leftovers;
}
