// The installed MCP server: `mcp.mjs AGENT`, started by that agent in a folder of its choice.
import { resolvePlace, useInstalledHome } from "../../engine/history.ts";
import { serve } from "../../mcp/server.ts";

await useInstalledHome();
await serve({ ...(await resolvePlace()), agent: process.argv[2] });
