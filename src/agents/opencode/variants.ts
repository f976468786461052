// Kilo Code is built on OpenCode. They differ in the names of their folders, variables and program.
import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { folderFrom } from "../../files/paths.ts";

export interface Variant {
  /** Also the name of its program, its folders and its files. */
  id: "opencode" | "kilo";
  name: string;
}

export const OPENCODE: Variant = { id: "opencode", name: "OpenCode" };
export const KILO: Variant = { id: "kilo", name: "Kilo Code" };

export const dataFolder = ({ id }: Variant): string => join(folderFrom("XDG_DATA_HOME", ".local", "share"), id);
export const configFolder = ({ id }: Variant): string => join(folderFrom("XDG_CONFIG_HOME", ".config"), id);
export const pluginsFolder = (variant: Variant): string => join(configFolder(variant), "plugins");

const mainDatabase = (variant: Variant): string =>
  resolve(dataFolder(variant), process.env[`${variant.id.toUpperCase()}_DB`] || `${variant.id}.db`);

export const databaseFolders = (variant: Variant): string[] => [
  ...new Set([dataFolder(variant), dirname(mainDatabase(variant))]),
];

const resolveLinks = (path: string): string => (existsSync(path) ? realpathSync.native(path) : path);

/** Whether the agent itself uses this database, which it does not do with a copy. Each release channel has its own. */
export function isOwnDatabase(variant: Variant, path: string): boolean {
  if (resolveLinks(path) === resolveLinks(mainDatabase(variant))) return true;
  const isNamedSo = new RegExp(`^${variant.id}(-[\\w.-]+)?\\.db$`).test(basename(path));
  return isNamedSo && resolveLinks(dirname(path)) === resolveLinks(dataFolder(variant));
}

export const hasPluginFile = (variant: Variant): boolean => existsSync(join(pluginsFolder(variant), "foldcheck.js"));
