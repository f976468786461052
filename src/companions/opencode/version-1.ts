// The plug-in as OpenCode 1 and Kilo Code load it.
import { type Json, text } from "../../core/json.ts";
import type { Attachment } from "../../core/session/message.ts";
import type { AddedMessage } from "../../engine/plugin.ts";
import { announceLoaded } from "../standalone/ask-helper.ts";
import { findRewrite } from "./rewrites.ts";
import { TOOLS } from "./tools.ts";

interface Message {
  info: Json & { id: string; role: string; sessionID: string };
  parts: Json[];
}

const toFilePart = ({ mediaType: mime, name: filename, data, location }: Attachment): Json => ({
  type: "file",
  mime,
  filename,
  url: data ? `data:${mime};base64,${data}` : location,
});

/** `like` is a real message, whose fields fill in what the agent expects of each. */
function toMessage({ id, role, text: said, attachments, calls }: AddedMessage, like: Message["info"]): Message {
  const { sessionID, time, agent, model } = like;
  const tools = calls.map(({ id: callID, name: tool, args: input, output, attachments: files }) => {
    const state = { status: "completed", input, output, metadata: {}, time: {}, attachments: files.map(toFilePart) };
    return { type: "tool", callID, tool, state };
  });
  const parts = [...(said ? [{ type: "text", text: said }] : []), ...attachments.map(toFilePart), ...tools];
  return {
    info: { id, role, sessionID, time, agent, model },
    parts: parts.map((part, at) => ({ ...part, id: `${id}:${at}`, sessionID, messageID: id })),
  };
}

/** The agent puts its reminders, such as that of plan mode, on the newest prompt, which a cut in mid-turn leaves out. */
const isReminder = ({ synthetic, text: said }: Json): boolean =>
  !!synthetic && /^\s*<system-reminder>/.test(text(said));

async function rewrite(messages: Message[]): Promise<void> {
  const prompt = messages.findLast(({ info }) => info.role === "user");
  const like = (prompt ?? messages[0])?.info;
  const ids = messages.map(({ info }) => info.id);
  const plan = like && (await findRewrite(like.sessionID, ids));
  if (!like || !plan?.added.length) return;
  const dropped = new Set(plan.dropped);
  const added = plan.added.map((message) => toMessage(message, like));
  if (prompt && dropped.has(prompt.info.id)) {
    added.findLast(({ info }) => info.role === "user")?.parts.push(...prompt.parts.filter(isReminder));
  }
  messages.splice(0, messages.length, ...added, ...messages.filter(({ info }) => !dropped.has(info.id)));
}

export async function server({ directory }: { directory: string }) {
  await announceLoaded(directory);
  const tools = TOOLS.map(({ name, description, properties: args, run }) => {
    const execute = async (given: Json, { sessionID }: { sessionID: string }) => {
      const { text: output, attachments } = await run(given, sessionID);
      return { output, attachments: attachments.map(toFilePart) };
    };
    return [name, { description, args, execute }];
  });
  return {
    tool: Object.fromEntries(tools),
    // The messages that the agent is about to summarise pass through here too.
    "experimental.chat.messages.transform": (_: unknown, { messages }: { messages: Message[] }) => rewrite(messages),
  };
}
