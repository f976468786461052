// Says for each installed agent whether Foldcheck works with it, and what the person has to do next.
import { existsSync } from "node:fs";
import type { Agent, Scope } from "../agents/agent.ts";
import type { Connector } from "../agents/connector.ts";
import { agents } from "../agents/index.ts";
import { explain } from "../core/explain-error.ts";
import { text } from "../core/json.ts";
import { readSettings } from "../files/documents.ts";
import { DEFAULT_CONFIG } from "./config.ts";
import { hookedSessions } from "./connect/hooked-sessions.ts";
import { installedFolder } from "./connect/installed.ts";
import { isConnected } from "./connect/installer.ts";
import { foldersOf, newestFirst, sessionsIn } from "./watch/discovery.ts";
import { readListed } from "./watch/listing.ts";

export interface Diagnosis {
  agent: string;
  name: string;
  /** Nothing is left for the person to do. */
  ok: boolean;
  /** What was found and, unless `ok`, what to do next. Whole sentences. */
  message: string;
  /** How many sessions of the workspace were found. */
  sessions: number;
  connected: boolean;
  /** Connecting is the next step, and nothing is known to stand in its way. */
  shouldConnect: boolean;
}

interface Verdict {
  ok: boolean;
  message: string;
  shouldConnect?: boolean;
}

/** An agent counts as installed if its own folder exists, or it has a session in the workspace. */
export async function diagnose(scope: Scope): Promise<Diagnosis[]> {
  return (await Promise.all(agents.map((agent) => diagnoseAgent(agent, scope)))).flat();
}

async function diagnoseAgent(agent: Agent, scope: Scope): Promise<Diagnosis[]> {
  const connector = await agent.connector?.();
  if (!connector) return [];
  const errors: string[] = [];
  const report = (error: unknown, file: string) => void errors.push(explain(error, file));
  const sessions = newestFirst(await sessionsIn(agent, await foldersOf(agent, scope, report), scope, report));
  const connected = await isConnected(agent.id);
  const hasHome = connector.home && existsSync(connector.home());
  if (!hasHome && !connected && !sessions.length && !errors.length) return [];

  const checking = connected ? checkConnected(agent, connector, sessions[0]?.file) : checkUnconnected(agent, connector);
  const verdict = await checking.catch((error): Verdict => ({ ok: false, message: explain(error) }));
  const found = `${sessions.length || "No"} session${sessions.length > 1 ? "s" : ""} found in this folder.`;
  return [
    {
      agent: agent.id,
      name: agent.name,
      ok: verdict.ok && !errors.length,
      message: [found, ...errors.slice(0, 1), verdict.message].join(" "),
      sessions: sessions.length,
      connected,
      shouldConnect: !!verdict.shouldConnect,
    },
  ];
}

const describeInstall = ({ id }: Agent): string =>
  `run "Connect agent" in VS Code, or: foldcheck companion install ${id}`;

async function checkUnconnected(agent: Agent, connector: Connector): Promise<Verdict> {
  await connector.check?.();
  return { ok: false, shouldConnect: true, message: `Not connected. To connect it, ${describeInstall(agent)}` };
}

async function checkConnected(agent: Agent, connector: Connector, newest?: string): Promise<Verdict> {
  const { hooks, reload } = connector;
  const todo = (step: string): Verdict => ({ ok: false, message: `Connected, but ${step}` });
  await connector.check?.();
  const runtime = text((await readSettings(installedFolder(agent.id, "runtime.json"))).command);
  if (!existsSync(runtime)) {
    return todo(`the program that runs Foldcheck for it is gone (${runtime}). To mend that, ${describeInstall(agent)}`);
  }
  const blocker = await hooks?.blocker();
  if (blocker) return todo(`its setting ${blocker} turns hooks off. Change that setting, then ${reload}.`);
  const hasRun = (await hookedSessions.all()).some((hooked) => hooked.agent === agent.id);
  if (hooks?.trust && !hasRun) return todo(`its hook has not run yet. ${hooks.trust}`);
  const status = newest ? (await readListed(newest, DEFAULT_CONFIG)).status : undefined;
  if (status?.live && status.protection === "audit-only") {
    return todo(`its open session shows no sign of Foldcheck yet. If it was opened before you connected, ${reload}.`);
  }
  if (!hooks) {
    const state = status?.live ? "is running in the open session" : "loads when it next starts";
    return { ok: true, message: `Connected, and Foldcheck's plug-in ${state}.` };
  }
  return { ok: true, message: hasRun ? "Connected, and its hook has run." : "Connected. Its hook has not run yet." };
}
