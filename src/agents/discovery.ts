import { type Json, text } from "../core/json.ts";
import { shareWhilePending } from "../core/share.ts";
import { findLastRecord } from "../files/last-record.ts";
import { canonical, isWithin, statOf } from "../files/paths.ts";
import { scanOpening } from "../files/records.ts";
import type { Found, Scope } from "./agent.ts";

/** A session's folder is written near its start. Past this many records, the file is not a session. */
const HEAD_RECORDS = 500;

/** Most sessions that are found together have the same folder. */
const sharedCanonical = shareWhilePending(canonical);

export const inScope = (cwd: string, { workspaces }: Scope): boolean =>
  workspaces.some((workspace) => isWithin(workspace, cwd));

export async function foundAt(file: string): Promise<Found[]> {
  const stats = statOf(file);
  return stats?.isFile() ? [{ file, modified: stats.mtimeMs }] : [];
}

/** Old sessions of a folder that is gone are searched only this far for a newer one. */
const MOVE_REACH = 4 * 2 ** 20;

/** The folder that a session was started in, or the one that it was last resumed in if that is gone. */
export async function currentFolder(first: string, last: string | undefined): Promise<string | undefined> {
  return (last && last !== first && !isWithin(first, last) && !statOf(first) ? last : first) || undefined;
}

/** Finds a renamed folder in the newest record that names one. */
export const newestCwd = (cwdOf: (record: Json) => unknown) => (file: string) =>
  findLastRecord(file, { marker: '"cwd"', pick: (record) => text(cwdOf(record)) || undefined, reach: MOVE_REACH });

/**
 * Makes `sessionsAt` for an agent with one JSON Lines file per session. `cwdOf` gives the folder that a record
 * names, "" if it names none, or `null` if it shows that the file is a subagent's. A file's head is read once.
 * `movedTo` is asked if that folder is gone.
 */
export function sessionsByCwd(
  cwdOf: (record: Json) => string | null,
  movedTo: (file: string, scope: Scope) => Promise<string | undefined> = newestCwd(cwdOf),
) {
  const known = new Map<string, string | null>();
  const moves = new Map<string, { modified: number; cwd?: string }>();
  async function movedCwd({ file, modified }: Found, scope: Scope): Promise<string | undefined> {
    const move = moves.get(file);
    if (move?.modified === modified) return move.cwd;
    const named = await movedTo(file, scope);
    if (named === undefined) return undefined;
    moves.set(file, { modified, cwd: await canonical(named) });
    return moves.get(file)?.cwd;
  }
  async function readCwd(file: string): Promise<string | null | undefined> {
    let cwd: string | null = "";
    await scanOpening(file, (record, line) => {
      cwd = line > HEAD_RECORDS ? null : cwdOf(record);
      return cwd !== "";
    });
    // A new file may not have its first record yet, so no answer is not remembered.
    if (cwd !== "") known.set(file, cwd && (await sharedCanonical(cwd)));
    return known.get(file);
  }
  return async (file: string, scope: Scope): Promise<Found[]> => {
    if (!file.endsWith(".jsonl")) return [];
    const cwd = known.has(file) ? known.get(file) : await readCwd(file);
    if (!cwd) return [];
    if (inScope(cwd, scope)) return foundAt(file);
    const [found] = statOf(cwd) ? [] : await foundAt(file);
    const moved = found && (await movedCwd(found, scope));
    return moved && inScope(moved, scope) ? [found] : [];
  };
}
