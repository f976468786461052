import type { Agent, Identity } from "../../agents/agent.ts";
import type { Protection } from "../../core/session/protection.ts";
import { findHooked } from "./hooked-sessions.ts";
import { readConnection } from "./installed.ts";
import { findCompanion } from "./presence.ts";

export type { Protection };

export async function readProtection(agent: Agent, session: Identity): Promise<Protection> {
  if (await findCompanion(session.file)) return "protected";
  if (!(await readConnection(agent.id)).restores) return "audit-only";
  // A process that was started before the agent was connected has not loaded the hooks.
  const hasHooks =
    (await findHooked(session.file)) ||
    !(await agent.live(session)) ||
    (await (await agent.connector?.())?.plugin?.isLoaded(session));
  return hasHooks ? "restored-after" : "audit-only";
}
