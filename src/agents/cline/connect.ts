// Cline gets the MCP server in its list of servers, and a script in its folder of hooks.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { object, text } from "../../core/json.ts";
import { hookFile } from "../connecting/hook-file.ts";
import { serverEntry } from "../connecting/server-entry.ts";
import type { Connector, Installation, Registration } from "../connector.ts";
import { clineHome, dataFolder, sessionsFolder, transcriptIn } from "./files.ts";

const serversFile = (): string =>
  process.env.CLINE_MCP_SETTINGS_PATH || join(dataFolder(), "settings", "cline_mcp_settings.json");

/**
 * A script is named after its event, so a rare ending leaves the usual ones to the person. Cline waits only for the
 * hooks around a tool call, and never runs `PreCompact`.
 */
function toolHook(installation: Installation): Registration {
  const [ending, opening] = process.platform === "win32" ? ["ps1", ""] : ["bash", "#!/bin/sh\n"];
  const file = join(clineHome(), "hooks", `PostToolUse.${ending}`);
  return hookFile(file, `${opening}${installation.hookCommand}\n`, installation);
}

export const connector: Connector = {
  home: clineHome,
  client: /^@cline\//,
  registrations: (installation) => [serverEntry(serversFile(), installation), toolHook(installation)],
  hooks: {
    limit: 20_000,
    // Its background process outlives the sessions that it runs.
    tellsIfRunning: false,
    blocker: async () => undefined,
    async read({ sessionContext, parent_agent_id: parent }) {
      const file = transcriptIn(join(sessionsFolder(), text(object(sessionContext).rootSessionId)));
      return !parent && existsSync(file) ? { file, moment: "request" } : undefined;
    },
    answer: (context) => ({ context }),
  },
  reload: "restart Cline",
};
