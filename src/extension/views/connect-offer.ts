// The first notice about a session of each agent that is not connected offers to connect it.
import type { SessionInfo } from "../../protocol/server.ts";
import { connectAgent } from "../commands/connect-agent.ts";
import type { Services } from "../services.ts";

/** A sentence and a button for the notice. Both are empty once the offer has been made. */
export function offerToConnect({ server, memory }: Services, info: SessionInfo | undefined) {
  const key = `offered to connect ${info?.agent}`;
  if (!info?.canConnect || info.protection !== "audit-only" || memory.get(key)) return { sentence: "", button: {} };
  void memory.update(key, true);
  return {
    sentence: " The agent is not connected, so Foldcheck can only report what its own compactions lose.",
    button: { "Connect agent": () => connectAgent(server, info.agent) } as Record<string, () => unknown>,
  };
}
