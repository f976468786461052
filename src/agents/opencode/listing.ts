// The sessions in a database. OpenCode 2 copies those of version 1 into its own tables, and leaves the old rows.
import { stat } from "node:fs/promises";
import type { DatabaseSync } from "node:sqlite";
import { count, text } from "../../core/json.ts";
import { type SchemaGeneration, TABLES, withDatabase } from "./database.ts";

export interface Listed {
  id: string;
  generation: SchemaGeneration;
  directory: string;
  modified: number;
  isSubagents: boolean;
  isArchived: boolean;
}

function rowsOf(database: DatabaseSync, generation: SchemaGeneration): Listed[] {
  const { sessions, messages } = TABLES[generation];
  const query = `
    SELECT id, directory, parent_id, time_archived,
      max(time_updated, coalesce((
        SELECT time_updated FROM ${messages} WHERE session_id = ${sessions}.id ORDER BY time_created DESC LIMIT 1
      ), 0)) AS modified
    FROM ${sessions}`;
  const rows = database.prepare(query).all();
  return rows.map((row) => ({
    id: text(row.id),
    generation,
    directory: text(row.directory),
    modified: count(row.modified),
    isSubagents: row.parent_id !== null,
    isArchived: row.time_archived !== null,
  }));
}

/** Oldest first. A session that both versions hold is taken from the one that wrote to it last. */
export function list(database: DatabaseSync, generations: SchemaGeneration[]): Listed[] {
  const rows = generations.flatMap((generation) => rowsOf(database, generation));
  const newest = new Map(rows.sort((a, b) => a.modified - b.modified).map((row) => [row.id, row]));
  return rows.filter((row) => newest.get(row.id) === row);
}

/** The session with this id, or without one the newest. */
export const choose = (sessions: Listed[], id: string): Listed | undefined =>
  sessions.findLast((session) => (id ? session.id === id : !session.isSubagents));

const listings = new Map<string, { state: string; sessions: Listed[] }>();

/** New rows go to the `-wal` file first. Opening a database touches that file, so an unchanged one is not opened. */
export async function sessionsIn(file: string): Promise<Listed[]> {
  const [main, log] = await Promise.all([file, `${file}-wal`].map((each) => stat(each).catch(() => undefined)));
  if (!main?.size) return [];
  const state = [main.size, main.mtimeMs, log?.size, log?.mtimeMs].join();
  const known = listings.get(file);
  const sessions = known?.state === state ? known.sessions : await withDatabase(file, list);
  listings.set(file, { state, sessions });
  return sessions;
}
