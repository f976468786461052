// What the person has to do for the agent to see a fold or an undo.
import type { Agent, Identity } from "../../agents/agent.ts";
import type { Opened } from "../../agents/open.ts";
import { commandLine } from "../../files/system/shells.ts";
import { readConnection } from "../connect/installed.ts";
import { findCompanion, isLive } from "../connect/presence.ts";
import { findAccess } from "./access.ts";

/** Quoted for the system's usual shell. */
export function resumeCommand(agent: Agent, session: Identity): string | undefined {
  const words = agent.resume(session);
  return words ? commandLine(words) : undefined;
}

/** What a front end can offer for a queued job, besides waiting. */
export type WayForward = "reload" | "connect" | "apply-now" | "continue";

export interface NextStep {
  advice: string;
  /** The program and arguments that reopen the session, when run in `cwd`. */
  resume?: string[];
  cwd?: string;
  /** For a queued job: those that work for this agent and session, the best first. */
  ways?: WayForward[];
  /** For a queued job: the running agent can take it in a moment, with no companion and no key pressed. */
  isAutomatic?: boolean;
}

export async function nextStep(opened: Opened, outcome: string): Promise<NextStep> {
  if (outcome === "queued") return whileQueued(opened);
  const { agent, session } = opened;
  const { name } = agent;
  if (agent.inEditor) return { advice: session.advice ?? `${name} has it already.` };
  const { type } = await findAccess(agent, session);
  if (type === "open" || type === "busy" || (await findCompanion(session.file)))
    return { advice: `${name} has it already.` };
  const resume = agent.resume(session);
  if (!resume) return { advice: "The program that owns this log must load it again to see the change." };
  const close = session.inPanel ? "reload the VS Code window" : "close it";
  const advice =
    (await isLive(agent, session)) === false
      ? `${name} sees this when you resume the session.`
      : `${name} must reopen the session to see this. If it has been open since before the change, ${close} before typing anything more.`;
  return { advice, resume, cwd: session.cwd };
}

function describeReload({ route }: Agent, session: Identity): string {
  const [close, ...reopen] = route?.reloadCommands?.(session) ?? [];
  return close
    ? `Type ${close} in it, let Foldcheck apply the change, then type ${reopen.join(", ")}.`
    : "Close the session, let Foldcheck apply the change, then reopen it.";
}

async function whileQueued({ agent, session }: Opened): Promise<NextStep> {
  const { name } = agent;
  if (agent.inEditor) {
    const advice = `The VS Code window hands it to ${name}. It counts as applied once the chat is saved, within a minute.`;
    return { advice, ways: ["continue"] };
  }
  const access = await findAccess(agent, session);
  if (access.type === "busy" || access.type === "open") {
    const reason = access.type === "busy" ? `${access.reason} ` : "";
    const advice = `${reason}Foldcheck applies the change as soon as ${name} is ready. There is no need to close it.`;
    return { advice, ways: ["continue"], isAutomatic: true };
  }
  if (await findCompanion(session.file)) {
    return {
      advice: `${name} takes it when it next can, and at the latest when the session is closed.`,
      ways: ["continue"],
    };
  }
  const sentences = [
    session.inPanel
      ? `${name}'s panel holds this session, even once its tab is closed, so nothing is written yet. Reload the VS Code window that has the panel.`
      : `${name} has this session open, so nothing is written yet. ${describeReload(agent, session)}`,
  ];
  const ways: WayForward[] = session.inPanel ? ["reload"] : [];
  // Only a companion can take a job while its agent runs. Hooks cannot.
  const connector = await agent.connector?.();
  if (connector?.companion !== undefined) {
    if (!(await readConnection(agent.id)).tools) ways.push("connect");
    else sentences.push(`Or ${connector.reload} in it: ${name} is connected, and then takes the change as it runs.`);
  }
  const resume = (!session.inPanel && agent.resume(session)) || undefined;
  return { advice: sentences.join(" "), resume, cwd: session.cwd, ways: [...ways, "apply-now", "continue"] };
}
