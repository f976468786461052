// Writes Foldcheck's copy for an agent under $FOLDCHECK_HOME, where it outlives the build that it came from.
import { existsSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { basename, dirname, join, relative } from "node:path";
import { migrateNotes } from "../../agents/connecting/notes.ts";
import type { Connector } from "../../agents/connector.ts";
import { text } from "../../core/json.ts";
import { compareVersions } from "../../core/text/versions.ts";
import { writeAtomically } from "../../files/atomic.ts";
import { readSettings } from "../../files/documents.ts";
import { foldcheckHome } from "../../files/paths.ts";
import { makePrivateFolder } from "../../files/store.ts";
import { type AgentConnection, CONNECTION_FILE, installedFolder, readConnection } from "./installed.ts";
import { installationOf, LAUNCHER_FILE, launcherScript } from "./launcher.ts";

type Files = [name: string, content: string | Buffer][];

/** Only changed files are written, because an agent reloads a plug-in whose files are touched. */
async function write(agent: string, files: Files): Promise<void> {
  for (const [name, content] of files) {
    const file = installedFolder(agent, name);
    const old = await readFile(file).catch(() => undefined);
    await makePrivateFolder(dirname(file));
    if (!old?.equals(Buffer.from(content))) await writeAtomically(file, content);
  }
}

async function builtFiles(agent: string, connector: Connector, dist: string): Promise<Files> {
  const { companion, hooks, plugin, hasOwnTools } = connector;
  const files: Files = plugin ? [["helper.json", JSON.stringify(installationOf(agent).helper)]] : [];
  const scripts = [
    ...(hooks ? ["hook.cjs", "hook.mjs"] : []),
    ...(hasOwnTools ? [] : ["mcp.mjs"]),
    ...(plugin ? ["plugin-helper.mjs", join(plugin.folder, "plugin.mjs")] : []),
  ];
  for (const script of scripts) files.push([basename(script), await readFile(join(dist, "companions", script))]);
  const source = join(dist, "companions", agent);
  for (const entry of companion === undefined ? [] : await readdir(source, { recursive: true, withFileTypes: true })) {
    const file = join(entry.parentPath, entry.name);
    if (entry.isFile()) files.push([relative(source, file), await readFile(file)]);
  }
  return files;
}

/** With only VS Code installed there may be no Node on PATH, so the runtime that is at work now is recorded. */
function runtimeFiles(agent: string, version: string): Files {
  const env = process.versions.electron ? { ELECTRON_RUN_AS_NODE: "1" } : {};
  return [
    [LAUNCHER_FILE, launcherScript(agent)],
    ["runtime.json", JSON.stringify({ command: process.execPath, env, home: foldcheckHome(), version })],
  ];
}

export const writeConnection = (agent: string, connection: AgentConnection): Promise<void> =>
  write(agent, [[CONNECTION_FILE, JSON.stringify(connection)]]);

/** A copy from a newer Foldcheck stays as it is, unless its runtime is gone. */
export async function writeCopy(agent: string, connector: Connector, dist: string): Promise<void> {
  await migrateNotes(installedFolder(agent));
  const version = text((await readSettings(join(dist, "..", "package.json"))).version);
  const installed = await readSettings(installedFolder(agent, "runtime.json"));
  if (compareVersions(text(installed.version), version) > 0) {
    if (!existsSync(text(installed.command))) await write(agent, runtimeFiles(agent, text(installed.version)));
    return;
  }
  const manifests = Object.entries(connector.manifests?.(installationOf(agent)) ?? {});
  await write(agent, [
    ...(await builtFiles(agent, connector, dist)),
    ...runtimeFiles(agent, version),
    ...manifests.map(([name, manifest]): Files[number] => [name, JSON.stringify(manifest, null, 2)]),
  ]);
}

export async function noteConnected(agent: string, { hooks, plugin, hasOwnTools }: Connector): Promise<void> {
  const isTrusted = !hooks?.trust || (await readConnection(agent)).restores;
  const restores = hooks ? !!isTrusted && !(await hooks.blocker()) : !!plugin;
  await writeConnection(agent, { tools: hasOwnTools ? "own" : "mcp", restores });
}
