import { existsSync } from "node:fs";
import { join } from "node:path";
import { object, text } from "../../core/json.ts";
import type { HookProtocol } from "../hook-protocol.ts";
import { sessionsFolder, sideFileOf, transcriptIn } from "./files.ts";

export const hook: HookProtocol = {
  read({ sessionContext, parent_agent_id: parent }) {
    const file = transcriptIn(join(sessionsFolder(), text(object(sessionContext).rootSessionId)));
    return !parent && existsSync(file) ? { file, moment: "request" } : undefined;
  },
  answer: (context) => ({ context }),
  sideFile: sideFileOf,
  usage: /"inputTokens":\s*(\d+)/g,
};
