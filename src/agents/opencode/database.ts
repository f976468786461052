// OpenCode's database also holds credentials. It is opened read-only, and only its session tables are queried.
import type { DatabaseSync } from "node:sqlite";
import { InputError } from "../../core/errors.ts";

/** OpenCode 2 has tables of its own, in the same database. */
export type SchemaGeneration = 1 | 2;

export const TABLES = {
  1: { sessions: "session", messages: "message" },
  2: { sessions: "session_v2", messages: "session_message" },
};

const SESSION_COLUMNS = ["id", "parent_id", "directory", "title", "revert", "time_updated", "time_archived"];
const MESSAGE_COLUMNS = ["id", "session_id", "time_created", "time_updated", "data"];
const COLUMNS = {
  1: { session: SESSION_COLUMNS, message: MESSAGE_COLUMNS, part: ["id", "message_id", "session_id", "data"] },
  2: { session_v2: SESSION_COLUMNS, session_message: [...MESSAGE_COLUMNS, "type", "seq"] },
};
const BUSY_WAIT_MS = 1000;

export async function withDatabase<Result>(
  file: string,
  use: (database: DatabaseSync, generations: SchemaGeneration[]) => Result,
): Promise<Result> {
  const sqlite = await import("node:sqlite").catch(() => {
    throw new InputError(
      `Reading OpenCode's sessions needs node:sqlite, which Node ${process.versions.node} lacks. Use Node 22.13 or later.`,
    );
  });
  let database: DatabaseSync | undefined;
  try {
    database = new sqlite.DatabaseSync(file, { readOnly: true, timeout: BUSY_WAIT_MS });
    const generations = generationsIn(database);
    for (const generation of generations) checkSchema(database, file, generation);
    return use(database, generations);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ERR_SQLITE_ERROR") throw error;
    throw new InputError(`${file} could not be read: ${(error as Error).message}.`);
  } finally {
    database?.close();
  }
}

export const hasTable = (database: DatabaseSync, name: string): boolean =>
  !!database.prepare("SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = ?").get(name);

function generationsIn(database: DatabaseSync): SchemaGeneration[] {
  if (!hasTable(database, TABLES[2].sessions)) return [1];
  return hasTable(database, TABLES[1].sessions) ? [1, 2] : [2];
}

function checkSchema(database: DatabaseSync, file: string, generation: SchemaGeneration): void {
  const columnsOf = database.prepare("SELECT name FROM pragma_table_info(?)");
  for (const [table, columns] of Object.entries(COLUMNS[generation])) {
    const present = columnsOf.all(table).map(({ name }) => name);
    const missing = columns.find((column) => !present.includes(column));
    if (missing) {
      throw new InputError(`${file} is not an OpenCode database that Foldcheck knows: it has no ${table}.${missing}.`);
    }
  }
}
