// A summary's last line, which tells the agent how to get back what was set aside.
import which from "which";
import type { Agent } from "../../agents/agent.ts";
import type { Opened } from "../../agents/open.ts";
import { readConnection } from "./installed.ts";
import { findCompanion } from "./presence.ts";

/**
 * One line, for the agent that will read it. It is empty for a history that is stored nowhere. `commandFile` is what
 * the command line is to be given.
 */
export async function fetchAdvice(
  { agent, session: { file } }: Opened,
  reader: Agent = agent,
  commandFile = file,
): Promise<string> {
  if (!file) return "";
  const { tools } = await readConnection(reader.id);
  const hasCompanionsTools = (await findCompanion(file)) && (await agent.connector?.())?.hasOwnTools;
  if (tools === "own" || reader.inEditor || (reader === agent && hasCompanionsTools)) {
    return `To fetch a \`line\`, call the tool \`foldcheck_read\` with its number. The full history is in ${file}`;
  }
  const withoutTools = await describeFetchingByHand(agent, file, commandFile);
  if (tools !== "mcp") return `To fetch a \`line\`, ${withoutTools}`;
  // An agent may not have started the server: Gemini CLI starts none in a folder that is not trusted.
  return `To fetch a \`line\`, call the foldcheck MCP server's tool \`read\`; its \`recall\` searches. Without those tools, ${withoutTools}`;
}

async function describeFetchingByHand(agent: Agent, file: string, commandFile: string): Promise<string> {
  // A log that a fold rewrites no longer holds the originals, so only the command can fetch them.
  if (agent.rewrites || (await which("foldcheck", { nothrow: true }))) {
    return `run \`foldcheck show FILE LINE\`; \`foldcheck recall FILE WORDS\` searches. FILE is ${commandFile}`;
  }
  const kept = `The full history is in ${file}`;
  if (agent.numbersMessages) return `take it as the number of a message, counted from 1. ${kept}`;
  return `read the line of that number in the session's file. ${kept}`;
}
