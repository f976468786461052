// The tools with which Pi's agent searches and reads its history.
import { existsSync } from "node:fs";
import { text } from "../../core/json.ts";
import { ABOUT, type HistoryQuestion } from "../../core/session/history-tools.ts";
import { answerHistoryTool, readHistory, toHistory } from "../../engine/history.ts";
import type { Context, Tool } from "./api.ts";
import { addressIn, openHeld } from "./session.ts";

const session = { type: "string", description: ABOUT.session };

async function answer(context: Context, question: HistoryQuestion) {
  // Pi has stored the call by now, so its file shows the active branch.
  const file = await addressIn(context);
  const own = file && existsSync(file) ? await readHistory(file) : toHistory(await openHeld(context));
  const { text, attachments } = await answerHistoryTool(own, question);
  const parts = attachments.map(({ kind, name = kind, data, mediaType: mimeType = "image/png" }) =>
    kind === "image"
      ? { type: "image", data, mimeType }
      : { type: "text", text: `Pi cannot show ${name}. \`foldcheck show LINE --json\` gives its bytes in base 64.` },
  );
  return { content: [{ type: "text", text }, ...parts], details: {} };
}

export const recallTool = (name: string): Tool => ({
  name,
  label: "Recall",
  description: ABOUT.recall,
  parameters: {
    type: "object",
    properties: { query: { type: "string", description: ABOUT.query }, session },
    required: ["query"],
  },
  execute: (_id, args, _signal, _onUpdate, context) =>
    answer(context, { query: text(args.query), session: text(args.session) }),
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
      session,
    },
    required: ["line"],
  },
  execute: (_id, args, _signal, _onUpdate, context) =>
    answer(context, { line: Number(args.line), page: Number(args.page ?? 1), session: text(args.session) }),
};
