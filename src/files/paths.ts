import { realpathSync, type Stats, statSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { homedir } from "node:os";
import path from "node:path";
import { system } from "./system/index.ts";

export const expandHome = (given: string): string => given.replace(/^~(?=$|[\\/])/, () => homedir());

/** The folder that an environment variable names, else the default under the home folder. */
export function folderFrom(variable: string, ...underHome: string[]): string {
  const given = process.env[variable];
  return given ? path.resolve(expandHome(given)) : path.join(homedir(), ...underHome);
}

export const foldcheckHome = (...parts: string[]): string =>
  path.join(folderFrom("FOLDCHECK_HOME", ".foldcheck"), ...parts);

/** The path with links resolved, or as given if it is gone. */
export async function canonical(given: string): Promise<string> {
  try {
    return realpathSync.native(given);
  } catch {
    return path.resolve(given);
  }
}

/** `undefined` if the path is missing or out of reach. */
export function statOf(file: string): Stats | undefined {
  try {
    return statSync(file, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Whether nothing is there. Asking this costs far less than a read that fails, which reports any other trouble. */
export function isMissing(file: string): boolean {
  try {
    return !statSync(file, { throwIfNoEntry: false });
  } catch {
    return false;
  }
}

/** One spelling for all that the system takes for the same path. macOS spells a name in two Unicode forms. */
export const comparable = (given: string): string => (system.ignoresCase ? given.toLowerCase() : given).normalize();

/** Whether `inner` is `outer` or lies below it. */
export function isWithin(outer: string, inner: string): boolean {
  const { paths } = system;
  // Windows spells a path with or without its prefix for long ones.
  const spelled = (given: string) => paths.toNamespacedPath(comparable(given));
  const relative = paths.relative(spelled(outer), spelled(inner));
  return relative.split(paths.sep)[0] !== ".." && !paths.isAbsolute(relative);
}

/** A session's address is its file, or `database#id` where one database holds many. */
export const storageOf = (address: string): string => address.replace(/(?<=\.db)#[\w-]+$|#ses_\w+$/, "");

const entriesOf = (folder: string) => readdir(folder, { withFileTypes: true }).catch(() => []);

/** A missing or unreadable folder has no files and no subfolders. */
export const filesIn = async (folder: string): Promise<string[]> =>
  (await entriesOf(folder))
    .filter((entry) => entry.isFile() || entry.isSymbolicLink())
    .map((entry) => path.join(folder, entry.name));

export const foldersIn = async (folder: string): Promise<string[]> =>
  (await entriesOf(folder)).filter((entry) => !entry.isFile()).map((entry) => path.join(folder, entry.name));
