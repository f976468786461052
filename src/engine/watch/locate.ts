// Finds the session that a person means by a path, a folder or an id.
import { stat } from "node:fs/promises";
import { parse } from "node:path";
import type { Found } from "../../agents/agent.ts";
import { openSession } from "../../agents/open.ts";
import { InputError } from "../../core/errors.ts";
import { canonical, storageOf } from "../../files/paths.ts";
import { DEFAULT_CONFIG } from "../config.ts";
import { collect, findSessions, LOOK_BACK, resolveAddress } from "./discovery.ts";
import { readFromEnd } from "./tail-reader.ts";

/** Every agent's path for a session holds at least this much of its id. */
const ID_IN_PATH = 8;
const NAMED_MATCHES = 5;

const sessionsUnder = (folder: string, chatGlobs: string[]) =>
  findSessions({ workspaces: [folder], chatGlobs }, () => {});

/** The session in which the person last typed, as the gauge follows it. */
export async function findCurrentSession(folder: string): Promise<string | undefined> {
  let best = { file: undefined as string | undefined, typedAt: -Infinity };
  for (const { file, modified, unplaced } of await sessionsUnder(await canonical(folder), DEFAULT_CONFIG.chatGlobs)) {
    // Nobody typed in a session after its last change, and the rest are older still.
    if (modified < best.typedAt) break;
    const reading = unplaced ? undefined : await readFromEnd(file, DEFAULT_CONFIG, LOOK_BACK).catch(() => {});
    if (reading && reading.typedAt > best.typedAt) best = { file, typedAt: reading.typedAt };
  }
  return best.file;
}

/** This folder's sessions come first, so a short start that is unique here is enough. */
async function findById(start: string): Promise<string[]> {
  const matching = (found: Found[]) =>
    collect(found, 8, async ({ file }) => {
      const id = (await readFromEnd(file, DEFAULT_CONFIG).catch(() => {}))?.identity.id;
      return id?.startsWith(start) ? [{ file, id }] : [];
    });
  const named = (found: Found[]) => found.filter(({ file }) => file.includes(start.slice(0, ID_IN_PATH)));
  const folder = await canonical(".");
  const here = await sessionsUnder(folder, DEFAULT_CONFIG.chatGlobs);
  let matches = await matching(named(here));
  if (!matches.length) matches = await matching(named(await sessionsUnder(parse(folder).root, [])));
  // A file that was renamed no longer shows its id.
  if (!matches.length) matches = await matching(here);
  const exact = matches.filter(({ id }) => id === start);
  return (exact.length ? exact : matches).map(({ file }) => file);
}

/** The address of the session that `given` names. A path wins over an id. */
export async function locateSession(given: string): Promise<string> {
  const stats = await stat(storageOf(given)).catch(() => undefined);
  if (stats?.isDirectory()) {
    const current = await findCurrentSession(given);
    if (current) return current;
    const folder = await canonical(given);
    throw new InputError(`No session was found in the folder ${folder}. \`foldcheck sessions\` says where it looks.`);
  }
  // A database stands for its newest session.
  if (stats && given.endsWith(".db")) return (await openSession(await resolveAddress(given))).session.file;
  if (stats || !/^[\w-]+$/.test(given)) return resolveAddress(given);
  const [file, ...others] = await findById(given);
  if (!file) throw new InputError(`Cannot use ${given}: it does not exist, and no session's id starts with it.`);
  if (!others.length) return file;
  const list = [file, ...others].slice(0, NAMED_MATCHES).join("\n  ");
  throw new InputError(
    `"${given}" starts the ids of ${others.length + 1} sessions. Give more of it, or a file:\n  ${list}`,
  );
}
