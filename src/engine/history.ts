// Entry point: the sessions that the MCP server may read.

export { useInstalledHome } from "./connect/installed-home.ts";
export { type Caller, openReachable, type Reach, reachOf } from "./connect/reach.ts";
