// The installed MCP server: `mcp.mjs AGENT`, started by that agent in a folder of its choice.
import { resolvePlace } from "../../engine/history.ts";
import { serve } from "../../mcp/server.ts";

await serve({ ...(await resolvePlace()), agent: process.argv[2] });
