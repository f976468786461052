// Where VS Code keeps chats: in a folder for each workspace, which is named by a hash.
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { text } from "../../core/json.ts";
import { foldersIn } from "../../files/paths.ts";
import { readHead } from "../../files/records.ts";
import { system } from "../../files/system/index.ts";
import type { Found, Scope } from "../agent.ts";
import { foundAt, inScope } from "../discovery.ts";

const CHATS = "chatSessions";
const EDITIONS = ["Code", "Code - Insiders", "VSCodium"];

let windowsFolder: string | undefined;

/** A window knows the folder of its own chats, wherever its profile is. */
export function useChatFolder(folder: string): void {
  windowsFolder = folder;
}

/** The path of a `file:` address. */
export function localPath(address: unknown): string | undefined {
  try {
    return fileURLToPath(text(address));
  } catch {
    return undefined;
  }
}

const workspaces = new Map<string, string | undefined>();

/**
 * The folder that a storage folder is for. For a workspace of several folders it is the one that holds its file.
 * There can be hundreds of these tiny files, and reading them synchronously is several times as fast.
 */
export function workspaceOf(storage: string): string | undefined {
  if (workspaces.has(storage)) return workspaces.get(storage);
  try {
    const { folder, workspace } = JSON.parse(readFileSync(join(storage, "workspace.json"), "utf8"));
    const file = localPath(workspace);
    const path = file ? dirname(file) : localPath(folder);
    workspaces.set(storage, path && existsSync(path) ? realpathSync.native(path) : path);
  } catch {
    // A new storage folder gets that file a moment later, so its absence is not remembered.
  }
  return workspaces.get(storage);
}

function isOfScope(storage: string, scope: Scope): boolean {
  if (join(storage, CHATS) === windowsFolder) return true;
  const workspace = workspaceOf(storage);
  return !!workspace && inScope(workspace, scope);
}

export async function folders(scope: Scope): Promise<string[]> {
  const roots = EDITIONS.map((edition) => join(system.applicationData(), edition, "User", "workspaceStorage"));
  const all = (await Promise.all(roots.map(foldersIn))).flat();
  if (windowsFolder) all.push(dirname(windowsFolder));
  return [...roots, ...all.flatMap((storage) => (isOfScope(storage, scope) ? [storage, join(storage, CHATS)] : []))];
}

/** VS Code also stores each chat that was opened and never used. */
async function isUnused(file: string): Promise<boolean> {
  const { text: start } = await readHead(file);
  return !start.includes('"requestId"') && Buffer.byteLength(start) >= (await stat(file)).size;
}

export async function sessionsAt(file: string, scope: Scope): Promise<Found[]> {
  if (!/[\\/]chatSessions[\\/][^\\/]+\.jsonl?$/.test(file)) return [];
  if (!isOfScope(dirname(dirname(file)), scope)) return [];
  // A chat of the older format that is taken up again leaves its old file behind.
  if (file.endsWith(".json") && (await foundAt(`${file}l`)).length) return [];
  return (await isUnused(file)) ? [] : foundAt(file);
}
