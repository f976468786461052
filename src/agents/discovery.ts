import { stat } from "node:fs/promises";
import type { Json } from "../core/json.ts";
import { canonical, isWithin } from "../files/paths.ts";
import { scanOpening } from "../files/records.ts";
import type { Found, Scope } from "./agent.ts";

/** A session's folder is written near its start. Past this many records, the file is not a session. */
const HEAD_RECORDS = 500;

export const inScope = (cwd: string, { workspaces }: Scope): boolean =>
  workspaces.some((workspace) => isWithin(workspace, cwd));

export async function foundAt(file: string): Promise<Found[]> {
  const stats = await stat(file).catch(() => undefined);
  return stats?.isFile() ? [{ file, modified: stats.mtimeMs }] : [];
}

/**
 * Makes `sessionsAt` for an agent with one JSON Lines file per session. `cwdOf` gives the folder that a record
 * names, "" if it names none, or `null` if it shows that the file is a subagent's. A file's head is read once.
 */
export function sessionsByCwd(cwdOf: (record: Json) => string | null) {
  const known = new Map<string, string | null>();
  async function readCwd(file: string): Promise<string | null | undefined> {
    let cwd: string | null = "";
    await scanOpening(file, (record, line) => {
      cwd = line > HEAD_RECORDS ? null : cwdOf(record);
      return cwd !== "";
    });
    // A new file may not have its first record yet, so no answer is not remembered.
    if (cwd !== "") known.set(file, cwd && (await canonical(cwd)));
    return known.get(file);
  }
  return async (file: string, scope: Scope): Promise<Found[]> => {
    if (!file.endsWith(".jsonl")) return [];
    const cwd = known.has(file) ? known.get(file) : await readCwd(file);
    return cwd && inScope(cwd, scope) ? foundAt(file) : [];
  };
}
