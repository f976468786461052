// A workspace's sessions, and which of them an id or a path names.
import { resolve } from "node:path";
import pMap from "p-map";
import { agents } from "../../agents/index.ts";
import { openSession } from "../../agents/open.ts";
import { InputError } from "../../core/errors.ts";
import { DEFAULT_CONFIG } from "../config.ts";
import { foldersOf, newestFirst, resolveAddress, sessionsIn } from "../watch/discovery.ts";

/** Enough of a session to hold its id and its folder. */
const OPENING_BYTES = 2 ** 18;
const LISTED = 5;

/** Newest first. A session that names no workspace may be another's, and is left out. */
export async function listSessions(workspace: string, among = agents): Promise<string[]> {
  const scope = { workspaces: [workspace], chatGlobs: DEFAULT_CONFIG.chatGlobs };
  const ignore = () => {};
  const found = among.map(async (agent) => sessionsIn(agent, await foldersOf(agent, scope, ignore), scope, ignore));
  return newestFirst((await Promise.all(found)).flat()).flatMap(({ file, unplaced }) => (unplaced ? [] : file));
}

export async function readOpening(file: string) {
  return (await openSession(file, 0, OPENING_BYTES).catch(() => undefined))?.session;
}

/** Agents put the start of a session's id in its path, so the others are read only if none of those has it. */
export async function findByIdStart(files: string[], start: string): Promise<string[]> {
  const filter = async (candidates: string[]) => {
    const openings = await pMap(candidates, async (file) => (await readOpening(file))?.id, { concurrency: 8 });
    return candidates.filter((_, index) => openings[index]?.startsWith(start));
  };
  const likely = await filter(files.filter((file) => file.includes(start.slice(0, 8))));
  return likely.length ? likely : filter(files);
}

export async function findInWorkspace(workspace: string, wanted: string): Promise<string> {
  const files = await listSessions(workspace);
  const address = await resolveAddress(resolve(workspace, wanted));
  const matches = files.includes(address) ? [address] : await findByIdStart(files, wanted);
  if (matches.length === 1 && matches[0]) return matches[0];
  const choice = (matches.length ? matches : files).slice(0, LISTED).map((file) => `\n${file}`);
  const problem = matches.length ? "starts several ids" : `is not a session of the workspace ${workspace}`;
  throw new InputError(`"${wanted}" ${problem}.${choice.length ? ` Give one such as these:${choice.join("")}` : ""}`);
}
