// The MCP server: two read-only tools over the calling session's history.
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import type { CallToolResult, ContentBlock } from "@modelcontextprotocol/sdk/types.js";
import * as z from "zod";
import { version } from "../../package.json";
import { explain } from "../core/explain-error.ts";
import { object } from "../core/json.ts";
import { ABOUT, type HistoryAnswer, type HistoryQuestion } from "../core/session/history-tools.ts";
import {
  answerHistoryTool,
  type FileOrFolder,
  findCallersSession,
  readHistory,
  type ToolOptions,
} from "../engine/history.ts";

export interface ServerOptions extends FileOrFolder, Pick<ToolOptions, "reach"> {
  /** The agent that it was installed for. */
  agent?: string;
}

const annotations = { readOnlyHint: true, destructiveHint: false, openWorldHint: false };
const session = z.string().optional().describe(ABOUT.session);
const number = z.number().int().min(1);

function toContent({ kind, name, mediaType, data }: HistoryAnswer["attachments"][number]): ContentBlock {
  if (kind === "image") return { type: "image", data, mimeType: mediaType ?? "image/png" };
  const uri = `foldcheck:${encodeURIComponent(name ?? "document")}`;
  return { type: "resource", resource: { uri, mimeType: mediaType, blob: data } };
}

/** Resolves once it is listening. */
export async function serve({ folder, file: given, agent, reach }: ServerOptions): Promise<void> {
  const server = new McpServer({ name: "foldcheck", version });

  async function respond(question: HistoryQuestion, { _meta }: { _meta?: unknown }): Promise<CallToolResult> {
    try {
      const client = server.server.getClientVersion()?.name;
      const caller = { agent, client, folder, meta: object(_meta), pid: process.ppid };
      const { file, isForeign } = given ? { file: given } : await findCallersSession(caller, question);
      const { text, attachments } = await answerHistoryTool(await readHistory(file), question, { reach, isForeign });
      return { content: [{ type: "text", text }, ...attachments.map(toContent)], isError: false };
    } catch (error) {
      return { content: [{ type: "text", text: explain(error) }], isError: true };
    }
  }

  const query = z.string().describe(ABOUT.query);
  server.registerTool("recall", { description: ABOUT.recall, inputSchema: { query, session }, annotations }, respond);
  const inputSchema = { line: number.describe(ABOUT.line), page: number.optional().describe(ABOUT.page), session };
  server.registerTool("read", { description: ABOUT.read, inputSchema, annotations }, respond);
  await server.connect(new StdioServerTransport());
}
