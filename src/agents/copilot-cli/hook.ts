import { existsSync } from "node:fs";
import { text } from "../../core/json.ts";
import type { HookProtocol } from "../hook-protocol.ts";
import { sessionFile } from "./home.ts";

export const hook: HookProtocol = {
  // Subagents and VS Code's chat run the same hooks, with ids that have no file here.
  read({ sessionId, reason }) {
    const file = sessionFile(text(sessionId));
    // The input does not name its event, and only that of `sessionEnd` has a reason.
    return existsSync(file) ? { file, moment: reason ? "close" : "restore" } : undefined;
  },
  answer: (additionalContext) => ({ additionalContext }),
  compaction: /"session\.compaction_complete"/,
};
