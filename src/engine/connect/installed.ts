// Foldcheck's copy for each connected agent, and what is known of it without loading the agent's connector.
import { readSettings } from "../../files/documents.ts";
import { foldcheckHome } from "../../files/paths.ts";

export const installedFolder = (agent: string, ...parts: string[]): string =>
  foldcheckHome("installed", agent, ...parts);

export const CONNECTION_FILE = "connection.json";

export interface AgentConnection {
  /** How the agent reaches its history: by its companion's own tools, or by the MCP server. */
  tools?: "own" | "mcp";
  /** Its hooks run, as far as is known. One that the person has to trust counts once it has been seen to run. */
  restores?: boolean;
}

/** Empty for an agent that is not connected. */
export const readConnection = (agent: string): Promise<AgentConnection> =>
  readSettings(installedFolder(agent, CONNECTION_FILE));
