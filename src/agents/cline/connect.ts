// Cline gets the MCP server in its list of servers, a script in its folder of hooks, and a plug-in.
import { join } from "node:path";
import { HOOK_COMMAND, serverList } from "../connecting/entries.ts";
import { pluginFile, scriptLine } from "../connecting/script-line.ts";
import type { Connector, Installation, Registration } from "../connector.ts";
import { clineHome, dataFolder } from "./files.ts";
import { hasPluginLoaded } from "./route.ts";

const serversFile = (): string =>
  process.env.CLINE_MCP_SETTINGS_PATH || join(dataFolder(), "settings", "cline_mcp_settings.json");

/**
 * A script is named after its event, so a rare ending leaves the usual ones to the person. Cline waits only for the
 * hooks around a tool call, and never runs `PreCompact`.
 */
function toolHook(installation: Installation): Registration {
  const [ending, opening, placeholder] =
    process.platform === "win32" ? ["ps1", "", ""] : ["bash", "#!/bin/sh\n", ":\n"];
  const file = join(clineHome(), "hooks", `PostToolUse.${ending}`);
  const line = installation.hookCommand;
  return scriptLine({ file, kind: "hook script", opening, line, placeholder, pattern: HOOK_COMMAND }, installation);
}

export const connector: Connector = {
  home: clineHome,
  client: /^@cline\//,
  registrations: (installation) => [
    serverList(serversFile(), installation),
    toolHook(installation),
    pluginFile(join(clineHome(), "plugins"), installation),
  ],
  plugin: { folder: "cline", isLoaded: hasPluginLoaded },
  hooks: {
    limit: async () => 20_000,
    // Its background process outlives the sessions that it runs.
    tellsIfRunning: false,
    blocker: async () => undefined,
  },
  reload: "restart Cline",
};
