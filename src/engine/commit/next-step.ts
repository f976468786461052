import type { Agent, Identity } from "../../agents/agent.ts";
import type { Opened } from "../../agents/open.ts";
import { findCompanion, isLive } from "../connect/presence.ts";
import type { Result } from "./result.ts";

/** Quotes a word for a POSIX shell, or for PowerShell. Control characters would act on the terminal, so they go. */
export function shellWord(word: string, platform: string = process.platform): string {
  if (/^[\w./:=@+-]+$/.test(word)) return word;
  const printable = word.replace(/\p{Cc}/gu, "?");
  return `'${platform === "win32" ? printable.replace(/['‘’‚‛]/g, "$&$&") : printable.replaceAll("'", "'\\''")}'`;
}

export const resumeCommand = (agent: Agent, session: Identity): string | undefined =>
  agent
    .resume(session)
    ?.map((word) => shellWord(word))
    .join(" ");

export interface NextStep {
  advice: string;
  /** Reopens the session, when run in `cwd`. */
  command?: string;
  cwd?: string;
}

/** What the person has to do for the agent to see a fold or an undo. */
export async function nextStep({ agent, session }: Opened, outcome: Result["outcome"]): Promise<NextStep> {
  const { name } = agent;
  if (agent.inEditor) {
    const waiting = `The VS Code window hands it to ${name}. It counts as applied once the chat is saved, within a minute.`;
    return { advice: outcome === "queued" ? waiting : (session.advice ?? `${name} has it already.`) };
  }
  if (await findCompanion(session.file)) {
    const waiting = `${name} takes it when it next can, and at the latest when the session is closed.`;
    return { advice: outcome === "queued" ? waiting : `${name} has it already.` };
  }
  const command = resumeCommand(agent, session);
  if (!command) return { advice: "The program that owns this log must load it again to see the change." };
  const reopen = { command, cwd: session.cwd };
  if (outcome === "queued") {
    const advice = `${name} has this session open, so nothing is written yet. Close the session, let Foldcheck apply the change, then reopen it.`;
    return { advice, ...reopen };
  }
  const mayBeOpen = (await isLive(agent, session)) !== false;
  const warning = `${name} must reopen the session to see this. If it is open now, close it before typing anything more.`;
  return { advice: mayBeOpen ? warning : `${name} sees this when you resume the session.`, ...reopen };
}
