// Entry point: reading and searching history, for the MCP server, Pi, Copilot Chat, the editor and the command line.
import { stat } from "node:fs/promises";
import { canonical } from "../files/paths.ts";
import { locateSession } from "./watch/locate.ts";

export { readHistory, toHistory } from "./history/cache.ts";
export { findCallersSession } from "./history/caller.ts";
export { type SessionHits, searchSessions } from "./history/search.ts";
export { answerForOpening, answerHistoryTool, resolveSource, type ToolOptions } from "./history/tools.ts";

/** A folder, and the session if one was named. */
export interface FileOrFolder {
  folder: string;
  file?: string;
}

export async function resolvePlace(given = "."): Promise<FileOrFolder> {
  const isFolder = (await stat(given).catch(() => undefined))?.isDirectory();
  return { folder: await canonical(isFolder ? given : "."), file: isFolder ? undefined : await locateSession(given) };
}
