import { basename, dirname, join, resolve } from "node:path";
import { canonical, folderFrom } from "../../files/paths.ts";
import type { Agent, Found, Scope } from "../agent.ts";
import { inScope } from "../discovery.ts";
import { lazyReader } from "../lazy-reader.ts";
import { sessionsIn } from "./listing.ts";
import { isExport } from "./recognise.ts";

const dataFolder = (): string => join(folderFrom("XDG_DATA_HOME", ".local", "share"), "opencode");
const mainDatabase = (): string => resolve(dataFolder(), process.env.OPENCODE_DB || "opencode.db");

async function sessionsAt(path: string, scope: Scope): Promise<Found[]> {
  const database = path.replace(/-wal$/, "");
  if (database !== mainDatabase() && !/^opencode(-[\w.-]+)?\.db$/.test(basename(database))) return [];
  const sessions = (await sessionsIn(database)).filter(({ isSubagents, isArchived }) => !isSubagents && !isArchived);
  const folders = await Promise.all(sessions.map(({ directory }) => canonical(directory)));
  return sessions
    .filter((_, index) => inScope(folders[index] ?? "", scope))
    .map(({ id, modified }) => ({ file: `${database}#${id}`, modified }));
}

export const opencode: Agent = {
  id: "opencode",
  name: "OpenCode",
  usualPrefix: 7600,
  numbersMessages: true,
  folders: async () => [...new Set([dataFolder(), dirname(mainDatabase())])],
  sessionsAt,
  recognises: ({ text: start }) => start.startsWith("SQLite format 3\0") || isExport(start),
  read: lazyReader(() => import("./read.ts")),
  limits: async (session) => (await import("./limits.ts")).limits(session),
  live: async () => null,
  resume: ({ id }) => ["opencode", "--session", id],
  unwrap: (summary) => summary,
};
