import { text } from "../../core/json.ts";
import { recall } from "../../core/session/recall.ts";
import { foldedHistory } from "../../core/session/transcript.ts";
import type { Tool } from "./api.ts";
import { openHeld } from "./session.ts";

const MOST_HITS = 8;
const SHOWN_CHARS = 1500;

export const recallTool = (name: string): Tool => ({
  name,
  label: "Recall",
  description:
    "Search the part of this conversation that was compacted away: the user's words, your replies, tool calls and " +
    "tool output. Use it when the summary lacks a detail that you need, before asking the user or redoing work.",
  parameters: {
    type: "object",
    properties: { query: { type: "string", description: "Words, names or paths that the message would contain" } },
    required: ["query"],
  },
  async execute(_id, { query }, _signal, _onUpdate, context) {
    const { session } = await openHeld(context);
    const folded = foldedHistory(session.history, session.context);
    const hits = recall(folded, text(query), MOST_HITS).map(({ entry, excerpt }) => {
      const isShort = !entry.toolCalls?.length && entry.content.length <= SHOWN_CHARS;
      const author = entry.role === "tool" ? "tool output" : entry.isSummary ? "earlier summary" : entry.role;
      return `[line ${entry.line}, ${author}]\n${isShort ? entry.content : excerpt}`;
    });
    const none = folded.length ? "No compacted message matches." : "Nothing has been compacted yet.";
    return { content: [{ type: "text", text: hits.join("\n\n") || none }], details: {} };
  },
});
