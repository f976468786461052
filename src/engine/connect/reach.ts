// Which sessions an MCP server may read, and which of them a call means.
import { existsSync } from "node:fs";
import { stat } from "node:fs/promises";
import { resolve } from "node:path";
import { agents } from "../../agents/index.ts";
import { type Opened, openSession } from "../../agents/open.ts";
import { InputError } from "../../core/errors.ts";
import type { Json } from "../../core/json.ts";
import { canonical } from "../../files/paths.ts";
import { readSources } from "../continue/sources.ts";
import { DEFAULT_SETTINGS } from "../preferences/settings.ts";
import { collect, foldersOf, newestFirst, resolveAddress, sessionsIn } from "../watch/discovery.ts";
import { locateSession } from "../watch/locate.ts";
import { readFromEnd } from "../watch/tail-reader.ts";
import { sessionsHeldBy } from "./presence.ts";

export interface Reach {
  workspace: string;
  /** The session that the server was started for. */
  file?: string;
}

/** What the server knows of the program that calls it. */
export interface Caller {
  /** The agent that the server was installed for. */
  agent?: string;
  /** The name that the program gave. */
  client?: string;
  meta: Json;
  pid: number;
}

const LISTED = 5;

/** A session's workspace is the folder that it worked in. */
export async function reachOf(given = "."): Promise<Reach> {
  if ((await stat(given).catch(() => undefined))?.isDirectory()) return { workspace: await canonical(given) };
  const file = await locateSession(given);
  return { workspace: await canonical((await openSession(file)).session.cwd ?? "."), file };
}

async function sessionsOf({ workspace }: Reach, among = agents): Promise<string[]> {
  const scope = { workspaces: [workspace], chatGlobs: DEFAULT_SETTINGS.chatGlobs };
  const ignore = () => {};
  const found = among.map(async (agent) => sessionsIn(agent, await foldersOf(agent, scope, ignore), scope, ignore));
  // A session that names no workspace may be another's.
  return newestFirst((await Promise.all(found)).flat()).flatMap(({ file, unplaced }) => (unplaced ? [] : file));
}

const listed = (files: string[]): string =>
  files
    .slice(0, LISTED)
    .map((file) => `\n${file}`)
    .join("");

/** Agents put the start of a session's id in its path, so the others are read only if none of those has it. */
async function withIdStart(files: string[], start: string): Promise<string[]> {
  const matching = (candidates: string[]) =>
    collect(candidates, 8, async (file) => {
      const reading = await readFromEnd(file, DEFAULT_SETTINGS).catch(() => undefined);
      return reading?.identity.id.startsWith(start) ? [file] : [];
    });
  const likely = await matching(files.filter((file) => file.includes(start.slice(0, 8))));
  return likely.length ? likely : matching(files);
}

async function named(reach: Reach, wanted: string, files: string[]): Promise<string> {
  const address = await resolveAddress(resolve(reach.workspace, wanted));
  const matches = files.includes(address) ? [address] : await withIdStart(files, wanted);
  if (matches.length > 1) throw new InputError(`"${wanted}" starts several ids. Give one of these:${listed(matches)}`);
  if (matches[0]) return matches[0];
  const choice = files.length ? ` As \`session\`, give one of its own, of which the newest are:${listed(files)}` : "";
  throw new InputError(`"${wanted}" is not a session of the workspace ${reach.workspace}.${choice}`);
}

async function identify({ agent: id, client = "" }: Caller) {
  for (const agent of agents) {
    const connector = await agent.connector?.();
    if (id ? agent.id === id : connector?.client?.test(client)) return { agent, connector };
  }
  return undefined;
}

/** What a companion or hook has told comes first, since an id in the environment is stale once the agent moves on. */
async function callersSession(reach: Reach, caller: Caller, held: string[]): Promise<string> {
  if (held.length === 1 && held[0]) return held[0];
  const { agent, connector } = (await identify(caller)) ?? {};
  const own = agent ? await sessionsOf(reach, [agent]) : [];
  const id = connector?.callingSession?.(caller.meta);
  if (id) return named(reach, id, own);
  // An agent stores a reply before it runs that reply's tools, so the caller's session has just changed.
  const newest = own.find((file) => held.includes(file)) ?? own[0] ?? (await sessionsOf(reach))[0];
  if (!newest) throw new InputError(`No session was found in the workspace ${reach.workspace}.`);
  return newest;
}

/** Opens the session that `wanted` names by its id or file, or else the caller's own. */
export async function openReachable(reach: Reach, caller: Caller, wanted?: string): Promise<Opened> {
  const own = reach.file ? [reach.file] : (await sessionsHeldBy(caller.pid)).filter((file) => existsSync(file));
  if (!wanted?.trim()) return openSession(await callersSession(reach, caller, own));
  const files = [...own, ...(await sessionsOf(reach))];
  // A continued session's summary cites the lines of its source, wherever that was.
  const sources = await collect(files, 8, (file) => readSources(file).catch(() => []));
  return openSession(await named(reach, wanted.trim(), [...new Set([...files, ...sources])]));
}

/** Opens the session, among those that this one continues, that `wanted` names by its id or file. */
export async function openSource(file: string, wanted: string): Promise<Opened> {
  const sources = await readSources(file);
  const [source] = sources.includes(wanted) ? [wanted] : await withIdStart(sources, wanted);
  if (!source)
    throw new InputError(`This session does not continue "${wanted}". Leave out \`session\` for its own history.`);
  return openSession(source);
}
