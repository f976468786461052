// The installed MCP server: `mcp.mjs AGENT`, started in the agent's folder.
import { reachOf, useInstalledHome } from "../../engine/history.ts";
import { serve } from "../../mcp/server.ts";

await useInstalledHome();
await serve(await reachOf(undefined), process.argv[2]);
