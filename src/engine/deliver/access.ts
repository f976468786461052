import type { Agent, Identity } from "../../agents/agent.ts";
import type { Access } from "../../agents/route.ts";
import { findCompanion, isLive } from "../connect/presence.ts";

/** `free` if no process is known to hold the session. */
type SessionAccess = Access | { type: "free" };

export async function findAccess(agent: Agent, session: Identity): Promise<SessionAccess> {
  if (!(await isLive(agent, session))) return { type: "free" };
  return (await agent.route?.access?.(session, !!(await findCompanion(session.file)))) ?? { type: "closed" };
}

/** Whether the agent would load a change that is written now. */
export const isWritable = ({ type }: SessionAccess): boolean => type === "free" || type === "open";
