// The MCP server: two read-only tools over the history of one workspace's sessions.
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import * as z from "zod";
import { version } from "../../package.json";
import { explain } from "../core/explain-error.ts";
import { oneLine } from "../core/format.ts";
import { object } from "../core/json.ts";
import { ABOUT, readAnswer, recallAnswer } from "../core/session/history-tools.ts";
import type { Entry } from "../core/session/message.ts";
import { openReachable, type Reach } from "../engine/history.ts";

const annotations = { readOnlyHint: true, destructiveHint: false, openWorldHint: false };
const session = z
  .string()
  .optional()
  .describe("Leave it out for this conversation. Else the id or file of another session of this workspace");

/** Resolves once it is listening. `agent` is the one that it was installed for. */
export async function serve(reach: Reach, agent?: string): Promise<void> {
  const server = new McpServer({ name: "foldcheck", version });

  async function respond(wanted: string | undefined, meta: unknown, answer: (history: Entry[]) => string) {
    const lines: string[] = [];
    let isError = false;
    try {
      const caller = { agent, client: server.server.getClientVersion()?.name, meta: object(meta), pid: process.ppid };
      const opened = await openReachable(reach, caller, wanted);
      const { id, title, file, history } = opened.session;
      lines.push(`Session ${id} (${opened.agent.name}${title ? `, "${oneLine(title, 60)}"` : ""}), in ${file}`);
      lines.push(answer(history));
    } catch (error) {
      lines.push(explain(error));
      isError = true;
    }
    // Session text can hold half of a surrogate pair, which model APIs reject.
    const text = lines.join("\n\n").replace(/\p{Surrogate}/gu, "\ufffd");
    return { content: [{ type: "text" as const, text }], isError };
  }

  server.registerTool(
    "recall",
    { description: ABOUT.recall, inputSchema: { query: z.string().describe(ABOUT.query), session }, annotations },
    ({ query, session }, { _meta }) =>
      respond(session, _meta, (history) => recallAnswer(history, query) || "No message matches."),
  );
  const number = z.number().int().min(1);
  const inputSchema = { line: number.describe(ABOUT.line), page: number.optional().describe(ABOUT.page), session };
  server.registerTool(
    "read",
    { description: ABOUT.read, inputSchema, annotations },
    ({ line, page, session }, { _meta }) => respond(session, _meta, (history) => readAnswer(history, line, page)),
  );
  await server.connect(new StdioServerTransport());
}
