// A summary's last line, which tells the agent how to get back what was set aside.
import { access, constants } from "node:fs/promises";
import { delimiter, join } from "node:path";
import type { Agent } from "../../agents/agent.ts";
import type { Opened } from "../../agents/open.ts";
import { readConnection } from "./installed.ts";
import { findCompanion } from "./presence.ts";

async function isCommandOnPath(): Promise<boolean> {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  const answers = folders.map((folder) => access(join(folder, "foldcheck"), constants.X_OK));
  return (await Promise.allSettled(answers)).some(({ status }) => status === "fulfilled");
}

/** One line, for the agent that will read it. It is empty for a history that is stored nowhere. */
export async function fetchAdvice({ agent, session: { file } }: Opened, reader: Agent = agent): Promise<string> {
  if (!file) return "";
  const { tools } = await readConnection(reader.id);
  const hasCompanionsTools = (await findCompanion(file)) && (await agent.connector?.())?.hasOwnTools;
  const kept = `The full history is in ${file}`;
  if (tools === "own" || reader.inEditor || (reader === agent && hasCompanionsTools)) {
    return `To fetch a \`line\`, call the tool \`foldcheck_read\` with its number. ${kept}`;
  }
  if (tools === "mcp") {
    return `To fetch a \`line\`, call the foldcheck MCP server's tool \`read\`; its \`recall\` searches. ${kept}`;
  }
  // A log that a fold rewrites no longer holds the originals, so only the command can fetch them.
  if (agent.rewrites || (await isCommandOnPath())) {
    return `To fetch a \`line\`, run \`foldcheck show FILE LINE\`; \`foldcheck recall FILE WORDS\` searches. FILE is ${file}`;
  }
  if (agent.numbersMessages) return `A \`line\` is the number of a message, counted from 1. ${kept}`;
  return `To fetch a \`line\`, read the line of that number in the session's file. ${kept}`;
}
