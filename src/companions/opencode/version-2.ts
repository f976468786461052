// The plug-in as OpenCode 2 loads it.
import type { Json } from "../../core/json.ts";
import type { AddedMessage } from "../../engine/plugin.ts";
import { announceLoaded } from "../standalone/ask-helper.ts";
import { findRewrite } from "./rewrites.ts";
import { TOOLS } from "./tools.ts";

/** A tool's result has no id, and follows the reply that called it. */
interface Message {
  id?: string;
  role: string;
  content: Json[];
}

interface Request {
  sessionID: string;
  messages: Message[];
}

interface Context {
  location: { directory: string };
  session?: { hook(name: string, handle: (request: Request) => Promise<void>): Promise<unknown> };
  tool: { transform(edit: (tools: { add(tool: Json): void }) => void): Promise<unknown> };
}

function toMessages({ id, role, text, calls }: AddedMessage): Message[] {
  const asked = calls.map(({ id, name, args: input }) => ({ type: "tool-call", id, name, input }));
  const results = calls.map(({ id, name, output: value }) => ({
    role: "tool",
    content: [{ type: "tool-result", id, name, result: { type: "text", value } }],
  }));
  return [{ id, role, content: [...(text ? [{ type: "text", text }] : []), ...asked] }, ...results];
}

async function rewrite({ sessionID, messages }: Request): Promise<void> {
  const ids = messages.map(({ id }) => id);
  const plan = await findRewrite(sessionID, ids);
  if (!plan?.added.length) return;
  const dropped = new Set<unknown>(plan.dropped);
  let isDropped = false;
  const kept = messages.filter(({ id, role }) => {
    if (role !== "tool") isDropped = dropped.has(id);
    return !isDropped;
  });
  messages.splice(0, messages.length, ...plan.added.flatMap(toMessages), ...kept);
}

export async function setup({ location, session, tool }: Context): Promise<void> {
  // Version 1 calls this too, with nothing to hook into.
  if (!session) return;
  for (const name of ["context", "compaction"]) await session.hook(name, rewrite);
  await tool.transform((tools) => {
    for (const { name, description, properties, run } of TOOLS) {
      const input = { type: "object", properties, required: Object.keys(properties).slice(0, 1) };
      const execute = async (args: Json, { sessionID }: { sessionID: string }) => {
        const { text, attachments } = await run(args, sessionID);
        const files = attachments.map(({ mediaType: mime, data }) => ({
          type: "file",
          mime,
          uri: `data:${mime};base64,${data}`,
        }));
        return { content: [{ type: "text", text }, ...files] };
      };
      // Otherwise it could be called only from a script.
      tools.add({ name, description, input, execute, options: { codemode: false } });
    }
  });
  await announceLoaded(location.directory);
}
