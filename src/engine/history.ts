// Entry point: the sessions that the MCP server and Pi's tools may read.

export { useInstalledHome } from "./connect/installed-home.ts";
export { type Caller, openReachable, openSource, type Reach, reachOf } from "./connect/reach.ts";
