// OpenCode's database also holds credentials. It is opened read-only, and only its session tables are queried.
import type { DatabaseSync } from "node:sqlite";
import { InputError } from "../../core/errors.ts";

const COLUMNS = {
  session: ["id", "parent_id", "directory", "title", "revert", "time_updated", "time_archived"],
  message: ["id", "session_id", "time_created", "time_updated", "data"],
  part: ["id", "message_id", "session_id", "data"],
};
const BUSY_WAIT_MS = 1000;

export async function withDatabase<Result>(file: string, use: (database: DatabaseSync) => Result): Promise<Result> {
  const sqlite = await import("node:sqlite").catch(() => {
    throw new InputError(
      `Reading OpenCode's sessions needs node:sqlite, which Node ${process.versions.node} lacks. Use Node 22.13 or later.`,
    );
  });
  let database: DatabaseSync | undefined;
  try {
    database = new sqlite.DatabaseSync(file, { readOnly: true, timeout: BUSY_WAIT_MS });
    checkSchema(database, file);
    return use(database);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ERR_SQLITE_ERROR") throw error;
    throw new InputError(`${file} could not be read: ${(error as Error).message}.`);
  } finally {
    database?.close();
  }
}

function checkSchema(database: DatabaseSync, file: string): void {
  const columnsOf = database.prepare("SELECT name FROM pragma_table_info(?)");
  for (const [table, columns] of Object.entries(COLUMNS)) {
    const present = columnsOf.all(table).map(({ name }) => name);
    const missing = columns.find((column) => !present.includes(column));
    if (missing) {
      throw new InputError(`${file} is not an OpenCode database that Foldcheck knows: it has no ${table}.${missing}.`);
    }
  }
}
