// What other files say of a thread. A revert or a fork starts a file that points into an older one.
import { readdir } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { count, type Json, object, text } from "../../core/json.ts";
import { shareWhilePending } from "../../core/share.ts";
import { findLastRecord } from "../../files/last-record.ts";
import { filesIn, folderFrom, statOf } from "../../files/paths.ts";
import { readHead, scanRecords } from "../../files/records.ts";

export const codexHome = (): string => folderFrom("CODEX_HOME", ".codex");

/** The Codex home that a rollout lies in, else the person's. */
export const homeOf = (file: string): string =>
  /^(.*)[\\/](?:sessions[\\/]\d{4}[\\/]\d\d[\\/]\d\d|archived_sessions)[\\/][^\\/]+$/.exec(file)?.[1] ?? codexHome();

export const metaIn = (records: Json[]): Json => object(records.find(({ type }) => type === "session_meta")?.payload);

async function rolloutsIn(home: string): Promise<string[]> {
  const lists = ["sessions", "archived_sessions"].map(async (name) => {
    const names = await readdir(join(home, name), { recursive: true }).catch(() => []);
    return names.filter((found) => found.endsWith(".jsonl")).map((found) => join(home, name, found));
  });
  return (await Promise.all(lists)).flat();
}

const sharedRolloutsIn = shareWhilePending(rolloutsIn);

/** The files of a thread in the person's Codex home, unless it is archived. */
export const rolloutsOf = async (thread: string): Promise<string[]> =>
  (await sharedRolloutsIn(codexHome())).filter(
    (file) => ROLLOUT_NAME.exec(basename(file))?.[2] === thread && basename(dirname(file)) !== "archived_sessions",
  );

export interface Ancestry {
  /** Oldest first, each with the offset up to which it belongs to the thread. */
  parts: { file: string; stop: number }[];
  /** The id of a file that could not be found. */
  missing?: string;
}

export async function ancestryOf(file: string, meta: Json): Promise<Ancestry> {
  const parts: Ancestry["parts"] = [];
  if (!meta.history_base) return { parts };
  const candidates = new Set([...(await filesIn(dirname(file))), ...(await rolloutsIn(homeOf(file)))]);
  candidates.delete(file);
  for (let base: unknown = meta.history_base; base; ) {
    const { thread_id, end_byte_offset } = object(base);
    const ancestor = [...candidates].find((candidate) => candidate.endsWith(`${text(thread_id)}.jsonl`));
    if (!ancestor || !text(thread_id)) return { parts, missing: text(thread_id) || "unnamed" };
    candidates.delete(ancestor);
    parts.unshift({ file: ancestor, stop: count(end_byte_offset) });
    base = metaIn((await readHead(ancestor)).records).history_base;
  }
  return { parts };
}

const ROLLOUT_NAME = /^rollout-(.{19})-([\da-f-]{36})(?:_([\da-f-]{36}))?\.jsonl$/;

const LISTING_LIFE_MS = 1000;

const isRevert = (file: string): boolean => !!ROLLOUT_NAME.exec(basename(file))?.[3];

let listing: { home: string; expires: number; reverts: Promise<string[]> } | undefined;

/** The files that reverts have started. One listing serves all the files of a search. */
function revertsIn(home: string): Promise<string[]> {
  if (listing?.home === home && Date.now() < listing.expires) return listing.reverts;
  const reverts = rolloutsIn(home).then((files) => {
    fresh.expires = Date.now() + LISTING_LIFE_MS;
    return files.filter(isRevert);
  });
  const fresh = { home, expires: Infinity, reverts };
  listing = fresh;
  return reverts;
}

/** The later file in which this one's thread goes on, if there is one. Rollout ids sort by time. */
export async function successorOf(file: string): Promise<string | undefined> {
  const reverts = await revertsIn(homeOf(file));
  if (isRevert(file) && !reverts.includes(file)) reverts.push(file);
  const [, , thread, own = ""] = ROLLOUT_NAME.exec(basename(file)) ?? [];
  return reverts.find((other) => {
    const [, , otherThread, id = ""] = ROLLOUT_NAME.exec(basename(other)) ?? [];
    return otherThread === thread && id > own;
  });
}

let index: { state: string; names: Map<unknown, string> } | undefined;

/** The name that the person gave the thread. */
export async function nameOf(file: string, id: string): Promise<string | undefined> {
  const path = join(homeOf(file), "session_index.jsonl");
  const stats = statOf(path);
  if (!stats) return undefined;
  const state = `${path} ${stats.size} ${stats.mtimeMs}`;
  if (index?.state !== state) {
    const names = new Map<unknown, string>();
    await scanRecords(path, (record) => names.set(record.id, text(record.thread_name))).catch(() => {});
    index = { state, names };
  }
  return index.names.get(id) || undefined;
}

const lastTimes = new Map<string, { size?: number; time: number }>();

/** When a rollout's newest record was written, or 0. The file is read again only once its size has changed. */
export async function lastRecordTime(file: string): Promise<number> {
  const [known, size] = [lastTimes.get(file), statOf(file)?.size];
  if (known && known.size === size) return known.time;
  const pick = ({ timestamp }: Json) => text(timestamp) || undefined;
  const time = Date.parse((await findLastRecord(file, { marker: '"timestamp"', pick, reach: 2 ** 20 })) ?? "") || 0;
  lastTimes.set(file, { size, time });
  return time;
}
