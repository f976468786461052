// Finds a workspace's sessions. One agent's trouble never affects another's.
import pMap from "p-map";
import type { Agent, Found, Scope } from "../../agents/agent.ts";
import { agents } from "../../agents/index.ts";
import { canonical, filesIn, storageOf } from "../../files/paths.ts";

export type Report = (error: unknown, file: string) => void;

const OPEN_FILES = 32;
/** How far back to look for the last prompt of a session that could be the one the person typed in last. */
export const LOOK_BACK = 16 * 2 ** 20;

/** A session's one address, however its path was spelled. Pins, locks and the queue are keyed by it. */
export async function resolveAddress(given: string): Promise<string> {
  const storage = storageOf(given);
  return (await canonical(storage)) + given.slice(storage.length);
}

export async function sessionsAt(agent: Agent, path: string, scope: Scope, report: Report): Promise<Found[]> {
  const found = await agent.sessionsAt(path, scope).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "ENOENT" && error.code !== "EISDIR") report(error, path);
    return [];
  });
  return Promise.all(found.map(async (session) => ({ ...session, file: await resolveAddress(session.file) })));
}

export async function foldersOf(agent: Agent, scope: Scope, report: Report): Promise<string[]> {
  const folders = await agent.folders(scope).catch((error) => void report(error, agent.name));
  return [...new Set(folders)];
}

export async function sessionsIn(agent: Agent, folders: string[], scope: Scope, report: Report): Promise<Found[]> {
  const paths = (await Promise.all(folders.map(filesIn))).flat();
  return collect(paths, OPEN_FILES, (path) => sessionsAt(agent, path, scope, report));
}

/** An asynchronous `flatMap` that works on at most `width` items at a time. */
export const collect = async <Item, Result>(items: Item[], width: number, map: (item: Item) => Promise<Result[]>) =>
  (await pMap(items, map, { concurrency: width })).flat();

export const newestFirst = (found: Found[]): Found[] =>
  [...new Map(found.map((session) => [session.file, session])).values()].sort((a, b) => b.modified - a.modified);

export async function findSessions(scope: Scope, report: Report): Promise<Found[]> {
  const found = agents.map(async (agent) => sessionsIn(agent, await foldersOf(agent, scope, report), scope, report));
  return newestFirst((await Promise.all(found)).flat());
}

/** Where sessions were looked for, a line for each agent. */
export function placesSearched(scope: Scope): Promise<string[]> {
  return Promise.all(
    agents.map(async (agent) => {
      const [root] = await foldersOf(agent, scope, () => {});
      return `${agent.name}: ${agent.rewrites ? `${scope.chatGlobs.join(", ")} in the workspace` : root}`;
    }),
  );
}
