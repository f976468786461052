// Connects an agent: a copy of Foldcheck under $FOLDCHECK_HOME, and the agent's own way of loading it.
import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { resolve } from "node:path";
import { migrateNotes } from "../../agents/connecting/notes.ts";
import type { Registration } from "../../agents/connector.ts";
import { agents } from "../../agents/index.ts";
import { InputError } from "../../core/errors.ts";
import { withLock } from "../../files/lock.ts";
import { bookmarksFolder } from "./hook-bookmark.ts";
import { hookedSessions } from "./hooked-sessions.ts";
import { installedFolder } from "./installed.ts";
import { noteConnected, writeCopy } from "./installed-copy.ts";
import { installationOf } from "./launcher.ts";
import { withdrawAllIn } from "./presence.ts";

/** The agents that can be connected. */
export const COMPANION_AGENTS: string[] = agents.filter(({ connector }) => connector).map(({ id }) => id);

async function load(id: string) {
  const agent = agents.find((candidate) => candidate.id === id);
  const connector = await agent?.connector?.();
  if (!agent || !connector) {
    throw new InputError(`There is no companion for "${id}", only for ${COMPANION_AGENTS.join(", ")}.`);
  }
  return { name: agent.name, connector, registrations: connector.registrations(installationOf(id)) };
}

export async function companionPath(agent: string, dist: string): Promise<string> {
  const { name, connector } = await load(agent);
  if (connector.companion !== undefined) return resolve(dist, "companions", agent, connector.companion);
  throw new InputError(`${name} has no companion to load for one session. Use: foldcheck companion install ${agent}`);
}

const checkRegistrations = (registrations: Registration[]): Promise<boolean[]> =>
  Promise.all(registrations.map((registration) => registration.isPresent().catch(() => false)));

export async function isConnected(agent: string): Promise<boolean> {
  const { registrations } = await load(agent);
  return !(await checkRegistrations(registrations)).includes(false) && existsSync(installedFolder(agent));
}

const changesOf = (registrations: Registration[]): string =>
  registrations.map(({ change }) => change).join(". It also ");

export async function whatConnectingChanges(agent: string): Promise<string> {
  const { name, connector, registrations } = await load(agent);
  const sentences = [
    `Foldcheck copies itself to ${installedFolder(agent)}, and ${changesOf(registrations)}.`,
    "Nothing else changes, and disconnecting takes this back.",
    connector.companion === undefined
      ? `${name} lets nothing check its compactions, so after each one your pins and the record are put back.`
      : `${name} then has each compaction checked before the history is replaced.`,
    connector.plugin && "A compaction that you accept then reaches it at once, even while it works.",
    "Its agent gets two read-only tools that search and read the history of its own session.",
    connector.companion !== undefined && "They need no permission prompt, unless a rule of your own says otherwise.",
    connector.hooks?.trust,
  ];
  return sentences.filter(Boolean).join(" ");
}

/** All of it is done, or none. */
export async function connect(agent: string, dist: string): Promise<string> {
  const { name, connector, registrations } = await load(agent);
  const caveat = await connector.check?.();
  const blocker = await connector.hooks?.blocker();
  await withLock(`connect ${agent}`, async () => {
    const wasInstalled = existsSync(installedFolder(agent));
    const added: Registration[] = [];
    try {
      await writeCopy(agent, connector, dist);
      for (const registration of registrations) {
        if (await registration.isPresent()) continue;
        await registration.add();
        added.push(registration);
      }
      await noteConnected(agent, connector);
    } catch (error) {
      for (const registration of added) await registration.remove();
      if (!wasInstalled) await rm(installedFolder(agent), { recursive: true, force: true });
      throw error;
    }
  });
  const sentences = [
    `${name} is connected: Foldcheck keeps a copy in ${installedFolder(agent)}, and ${changesOf(registrations)}.`,
    blocker
      ? `Its setting ${blocker} turns hooks off, so nothing is put back after its compactions.`
      : connector.hooks?.trust,
    `In a session that is open now, ${connector.reload}.`,
    caveat,
  ];
  return sentences.filter(Boolean).join(" ");
}

export async function disconnect(agent: string): Promise<string> {
  const { name, connector, registrations } = await load(agent);
  return withLock(`connect ${agent}`, async () => {
    let wasConnected = false;
    await migrateNotes(installedFolder(agent));
    for (const registration of registrations) wasConnected = (await registration.remove()) || wasConnected;
    await withdrawAllIn(installedFolder(agent));
    await rm(installedFolder(agent), { recursive: true, force: true });
    await rm(bookmarksFolder(agent), { recursive: true, force: true });
    for (const hooked of await hookedSessions.all()) {
      if (hooked.agent === agent) await hookedSessions.remove(hooked.file);
    }
    const leftovers = await Promise.all(registrations.map((registration) => registration.findLeftover?.()));
    const sentences = [
      wasConnected
        ? `${name} is disconnected. In a session that is open now, ${connector.reload}.`
        : `${name} was not connected.`,
      ...leftovers.map(
        (file) =>
          file &&
          `An entry that you changed in ${file} still names Foldcheck's launcher, which is gone. It was left for you to edit.`,
      ),
    ];
    return sentences.filter(Boolean).join(" ");
  });
}

/** Brings the installed copies up to this build. */
export async function refreshConnected(dist: string): Promise<void> {
  for (const agent of COMPANION_AGENTS.filter((id) => existsSync(installedFolder(id)))) {
    const { connector, registrations } = await load(agent);
    await withLock(`connect ${agent}`, async () => {
      // A newer release may have more to add, which waits for the person's consent.
      if (!(await checkRegistrations(registrations)).includes(true)) return;
      await writeCopy(agent, connector, dist);
      await noteConnected(agent, connector);
    });
  }
}
