// Installs a companion: a copy under $FOLDCHECK_HOME, linked from a folder that the agent loads by itself.
// No settings file is written, and the agents ignore a link whose copy is gone.
import { execFile } from "node:child_process";
import { lstat, mkdir, readdir, readFile, readlink, rm, symlink, unlink } from "node:fs/promises";
import { dirname, join, relative, resolve } from "node:path";
import { promisify } from "node:util";
import { type ParseError, parse } from "jsonc-parser";
import { claudeCode, configFolder } from "../../agents/claude-code/index.ts";
import { agentFolder, pi } from "../../agents/pi/index.ts";
import { InputError } from "../../core/errors.ts";
import { type Json, object } from "../../core/json.ts";
import { writeAtomically } from "../../files/atomic.ts";
import { withLock } from "../../files/lock.ts";
import { foldcheckHome, readText } from "../../files/paths.ts";
import { makePrivateFolder } from "../../files/store.ts";
import { withdrawAllIn } from "./presence.ts";

interface CompanionSpec {
  id: string;
  name: string;
  /** The agent's own folder, and the folder in it that plug-ins are loaded from. */
  home(): string;
  plugins: string;
  /** What the agent's command line loads, within the companion's folder. */
  entry: string;
  /** Loads it into a running session. */
  reload: string;
  needs?: { command: string; version: string };
  /** A setting that stops the agent from loading it. */
  blocker?: string;
}

const COMPANIONS: CompanionSpec[] = [
  {
    id: claudeCode.id,
    name: claudeCode.name,
    home: configFolder,
    plugins: "skills",
    entry: "",
    reload: "/reload-plugins",
    needs: { command: "claude", version: "2.1.287" },
    blocker: "disableAllHooks",
  },
  { id: pi.id, name: pi.name, home: agentFolder, plugins: "extensions", entry: "index.js", reload: "/reload" },
];

export const COMPANION_AGENTS: string[] = COMPANIONS.map(({ id }) => id);

const QUEUE = "A compaction that you accept is queued, and applied when the session closes.";

function companionFor(agent: string): CompanionSpec {
  const companion = COMPANIONS.find(({ id }) => id === agent);
  if (companion) return companion;
  throw new InputError(`There is no companion for "${agent}", only for ${COMPANION_AGENTS.join(" and ")}. ${QUEUE}`);
}

const builtAt = ({ id }: CompanionSpec, dist: string): string => resolve(dist, "companions", id);
const copyOf = ({ id }: CompanionSpec): string => foldcheckHome("installed", id);
const linkOf = ({ home, plugins }: CompanionSpec): string => join(home(), plugins, "foldcheck");

export function companionPath(agent: string, dist: string): string {
  const companion = companionFor(agent);
  return join(builtAt(companion, dist), companion.entry);
}

/** Where our link leads, which may be under another $FOLDCHECK_HOME. */
async function linkedCopy(companion: CompanionSpec): Promise<string | undefined> {
  const target = await readlink(linkOf(companion)).then(resolve, () => "");
  return target.endsWith(join("installed", companion.id)) ? target : undefined;
}

const exists = (path: string): Promise<boolean> => lstat(path).then(Boolean, () => false);

export async function isConnected(agent: string): Promise<boolean> {
  const companion = companionFor(agent);
  return (await linkedCopy(companion)) === copyOf(companion) && exists(copyOf(companion));
}

export function whatConnectingChanges(agent: string): string {
  const companion = companionFor(agent);
  return (
    `Foldcheck copies its companion to ${copyOf(companion)} and links to it from ${linkOf(companion)}. ` +
    `${companion.name} then loads it in every session, and it checks each compaction before the history is replaced. ` +
    "No settings are changed."
  );
}

async function settingsOf({ home, name }: CompanionSpec): Promise<Json> {
  const file = join(home(), "settings.json");
  const errors: ParseError[] = [];
  const source = (await exists(file)) ? await readText(file) : "";
  const settings = parse(source, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors.length) throw new InputError(`${file} is not valid JSON. Mend it, then connect ${name} again.`);
  return object(settings);
}

/** Throws if the agent could not load the companion. Gives a caveat if that cannot be told. */
async function checkAgent(companion: CompanionSpec): Promise<string> {
  const { name, needs, blocker } = companion;
  const settings = await settingsOf(companion);
  if (blocker && settings[blocker] === true) {
    throw new InputError(`${name}'s setting ${blocker} stops it from loading the companion. ${QUEUE}`);
  }
  if (!needs) return "";
  const asked = await promisify(execFile)(needs.command, ["--version"], { timeout: 15_000 }).catch(() => undefined);
  const version = asked?.stdout.match(/\d+\.\d+\.\d+/)?.[0];
  if (!version) return ` It needs ${name} ${needs.version} or later; an older one uses the queue.`;
  if (version.localeCompare(needs.version, "en", { numeric: true }) >= 0) return "";
  throw new InputError(`${name} ${version} has no mods, so the companion needs ${needs.version} or later. ${QUEUE}`);
}

/** Only changed files are written, because an agent reloads a plug-in whose files are touched. */
async function copy(companion: CompanionSpec, dist: string): Promise<void> {
  const source = builtAt(companion, dist);
  // With only VS Code installed there may be no Node on PATH, so the runtime that is at work now is recorded.
  const env = process.versions.electron ? { ELECTRON_RUN_AS_NODE: "1" } : {};
  const runtime = JSON.stringify({ command: process.execPath, env, home: foldcheckHome() });
  const files = new Map([["runtime.json", Buffer.from(runtime)]]);
  for (const entry of await readdir(source, { recursive: true, withFileTypes: true })) {
    const file = join(entry.parentPath, entry.name);
    if (entry.isFile()) files.set(relative(source, file), await readFile(file));
  }
  for (const [name, bytes] of files) {
    const file = join(copyOf(companion), name);
    await makePrivateFolder(dirname(file));
    if (!bytes.equals(await readFile(file).catch(() => Buffer.alloc(0)))) await writeAtomically(file, bytes);
  }
}

export async function connect(agent: string, dist: string): Promise<string> {
  const companion = companionFor(agent);
  const caveat = await checkAgent(companion);
  const link = linkOf(companion);
  await withLock(`connect ${agent}`, async () => {
    const linked = await linkedCopy(companion);
    if (!linked && (await exists(link))) throw new InputError(`${link} is not Foldcheck's link. Move it away first.`);
    await copy(companion, dist);
    if (linked === copyOf(companion)) return;
    if (linked) await unlink(link);
    await mkdir(dirname(link), { recursive: true });
    // On Windows a junction needs no privilege. Elsewhere the type is ignored.
    await symlink(copyOf(companion), link, "junction");
  });
  return `${companion.name} is connected. In a session that is open now, run ${companion.reload}.${caveat}`;
}

export async function disconnect(agent: string): Promise<string> {
  const companion = companionFor(agent);
  return withLock(`connect ${agent}`, async () => {
    const linked = await linkedCopy(companion);
    if (linked) await unlink(linkOf(companion));
    await withdrawAllIn(copyOf(companion));
    await rm(copyOf(companion), { recursive: true, force: true });
    if (!linked) return `${companion.name} was not connected.`;
    return `${companion.name} is disconnected. In a session that is open now, run ${companion.reload}.`;
  });
}

/** Brings the installed companions up to this build. */
export async function refreshConnected(dist: string): Promise<void> {
  for (const companion of COMPANIONS) {
    if ((await linkedCopy(companion)) !== copyOf(companion)) continue;
    await withLock(`connect ${companion.id}`, () => copy(companion, dist));
  }
}
