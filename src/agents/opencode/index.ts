import { stat } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { count, text } from "../../core/json.ts";
import { canonical, folderFrom } from "../../files/paths.ts";
import type { Agent, Found, Scope } from "../agent.ts";
import { inScope } from "../discovery.ts";
import { withDatabase } from "./database.ts";
import { limits } from "./limits.ts";
import { isExport } from "./recognise.ts";

const dataFolder = (): string => join(folderFrom("XDG_DATA_HOME", ".local", "share"), "opencode");
const mainDatabase = (): string => resolve(dataFolder(), process.env.OPENCODE_DB || "opencode.db");

const TOP_LEVEL = `
  SELECT id, directory,
    max(time_updated, coalesce((
      SELECT time_updated FROM message WHERE session_id = session.id ORDER BY time_created DESC LIMIT 1
    ), 0)) AS modified
  FROM session WHERE parent_id IS NULL AND time_archived IS NULL`;

type Listed = Found & { cwd: string };

async function list(database: string): Promise<Listed[]> {
  const rows = await withDatabase(database, (opened) => opened.prepare(TOP_LEVEL).all());
  return Promise.all(
    rows.map(async ({ id, directory, modified }) => ({
      file: `${database}#${id}`,
      modified: count(modified),
      cwd: await canonical(text(directory)),
    })),
  );
}

const listings = new Map<string, { state: string; sessions: Listed[] }>();

/** New rows go to the `-wal` file first. Opening a database touches that file, so an unchanged one is not opened. */
async function sessionsAt(path: string, scope: Scope): Promise<Found[]> {
  const database = path.replace(/-wal$/, "");
  if (database !== mainDatabase() && !/^opencode(-[\w.-]+)?\.db$/.test(basename(database))) return [];
  const [main, log] = await Promise.all([database, `${database}-wal`].map((file) => stat(file).catch(() => undefined)));
  if (!main?.size) return [];
  const state = [main.size, main.mtimeMs, log?.size, log?.mtimeMs].join();
  const known = listings.get(database);
  const sessions = known?.state === state ? known.sessions : await list(database);
  listings.set(database, { state, sessions });
  return sessions.filter(({ cwd }) => inScope(cwd, scope)).map(({ file, modified }) => ({ file, modified }));
}

export const opencode: Agent = {
  id: "opencode",
  name: "OpenCode",
  usualPrefix: 7600,
  folders: async () => [...new Set([dataFolder(), dirname(mainDatabase())])],
  sessionsAt,
  recognises: ({ text: start }) => start.startsWith("SQLite format 3\0") || isExport(start),
  read: async (source) => (await import("./read.ts")).read(source),
  limits,
  live: async () => null,
  resume: ({ id }) => ["opencode", "--session", id],
  unwrap: (summary) => summary,
};
