// The tools with which Pi's agent searches and reads its history.
import { text } from "../../core/json.ts";
import { ABOUT, readAnswer, recallAnswer } from "../../core/session/history-tools.ts";
import { foldedHistory } from "../../core/session/transcript.ts";
import { openSource } from "../../engine/history.ts";
import type { Context, Tool } from "./api.ts";
import { openHeld } from "./session.ts";

const result = (answer: string) => ({ content: [{ type: "text", text: answer }], details: {} });

const SESSION = {
  type: "string",
  description: "Leave it out for this conversation. Else the id of a session that this one continues",
};

/** Nothing of a session that this one continues is in the context. */
async function open(context: Context, wanted: string) {
  const { session } = await openHeld(context);
  if (session.id.startsWith(wanted)) return session;
  return { history: (await openSource(session.file, wanted)).session.history, context: [] };
}

export const recallTool = (name: string): Tool => ({
  name,
  label: "Recall",
  description: ABOUT.recall,
  parameters: {
    type: "object",
    properties: { query: { type: "string", description: ABOUT.query }, session: SESSION },
    required: ["query"],
  },
  async execute(_id, { query, session: wanted }, _signal, _onUpdate, context) {
    const session = await open(context, text(wanted).trim());
    const folded = foldedHistory(session.history, session.context);
    const none = folded.length ? "No compacted message matches." : "Nothing has been compacted yet.";
    return result(recallAnswer(folded, text(query)) || none);
  },
});

/** Pi has a `read` of its own, for files. */
export const readTool: Tool = {
  name: "foldcheck_read",
  label: "Read history",
  description: ABOUT.read,
  parameters: {
    type: "object",
    properties: {
      line: { type: "integer", description: ABOUT.line },
      page: { type: "integer", description: ABOUT.page },
      session: SESSION,
    },
    required: ["line"],
  },
  async execute(_id, { line, page, session: wanted }, _signal, _onUpdate, context) {
    const session = await open(context, text(wanted).trim());
    return result(readAnswer(session.history, Number(line), Number(page ?? 1)));
  },
};
