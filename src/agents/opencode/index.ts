import { basename } from "node:path";
import { canonical, statOf } from "../../files/paths.ts";
import type { Agent, Found, Scope } from "../agent.ts";
import { inScope } from "../discovery.ts";
import { limits } from "./limits.ts";
import { sessionsIn } from "./listing.ts";
import { read } from "./read.ts";
import { isExport } from "./recognise.ts";
import { isLive, makeRoute } from "./route.ts";
import { parseSideFilePath, sideFilePath } from "./side-file.ts";
import { databaseFolders, isOwnDatabase, KILO, OPENCODE, type Variant } from "./variants.ts";

async function listSessions(database: string, scope: Scope): Promise<Found[]> {
  const sessions = (await sessionsIn(database)).filter(({ isSubagents, isArchived }) => !isSubagents && !isArchived);
  const folders = await Promise.all(sessions.map(({ directory }) => canonical(directory)));
  return sessions
    .filter((_, index) => inScope(folders[index] ?? "", scope))
    .map(({ id, modified }) => ({
      file: `${database}#${id}`,
      modified: Math.max(modified, statOf(sideFilePath(database, id))?.mtimeMs ?? 0),
    }));
}

/** A change of a side file is a change of its session. */
async function sessionsAt(variant: Variant, path: string, scope: Scope): Promise<Found[]> {
  const { database = path.replace(/-wal$/, ""), session: id } = parseSideFilePath(path) ?? {};
  if (!isOwnDatabase(variant, database)) return [];
  const found = await listSessions(database, scope);
  return id ? found.filter(({ file }) => file.endsWith(id)) : found;
}

const isDatabase = (start: string): boolean => start.startsWith("SQLite format 3\0");

const defineAgent = (variant: Variant, own: Pick<Agent, "usualPrefix" | "recognises">): Agent => ({
  ...variant,
  ...own,
  numbersMessages: true,
  folders: async () => databaseFolders(variant),
  sessionsAt: (path, scope) => sessionsAt(variant, path, scope),
  read: (source) => read(variant, source),
  connector: async () => (await import("./connect.ts")).makeConnector(variant),
  limits: (session) => limits(variant, session),
  live: (session) => isLive(variant, session),
  route: makeRoute(variant),
  resume: ({ id }) => [variant.id, "--session", id],
  unwrap: (summary) => summary,
});

export const opencode = defineAgent(OPENCODE, {
  usualPrefix: 7600,
  recognises: ({ text: start }) => isDatabase(start) || isExport(start),
});

/** Its database has OpenCode's tables, so only the name tells. It has to be asked first. */
export const kilo = defineAgent(KILO, {
  usualPrefix: 12_000,
  recognises: ({ text: start }, file = "") =>
    isDatabase(start) && (basename(file).startsWith(KILO.id) || isOwnDatabase(KILO, file)),
});
