// An open chat takes a fold only as the answer to its own `/compact`, which its window runs with our model selected.
import { text } from "../../core/json.ts";
import type { Fold } from "../agent.ts";
import type { CopilotChat } from "./read.ts";

/** Asks the window to run `/compact` in a chat, and to answer that with a summary. */
export interface CompactRequest {
  chatId: string;
  /** The chat must have exactly these, or it is another one or has gone on. */
  requestIds: string[];
  /** The person's model, which is selected again afterwards. */
  model: { vendor: string; id: string };
  summary: string;
}

/** `closed` says why nothing was changed. `altered` says that the chat now has a summary other than ours. */
export type ChatCompactAnswer = { closed?: string; altered?: string };

export type Compact = (request: CompactRequest) => Promise<ChatCompactAnswer>;

function findObstacle({ context, takesCompact, selectedModel }: CopilotChat, { cut, summary }: Fold) {
  if (cut < context.length) return "It keeps the newest messages, and Copilot's /compact keeps none.";
  if (!takesCompact) return "Copilot's /compact gives a lasting summary only straight after a turn in agent mode.";
  if (!selectedModel.id) return "The chat names no model, so yours could not be selected again.";
  const isCutShort = summary.includes("<summary>") && summary.includes("</summary>");
  return isCutShort ? "It holds a <summary> element, at which Copilot would cut it short." : undefined;
}

export async function compactOpenChat(chat: CopilotChat, fold: Fold, compact: Compact): Promise<ChatCompactAnswer> {
  const closed = findObstacle(chat, fold);
  if (closed) return { closed };
  const model = { vendor: text(chat.selectedModel.vendor), id: text(chat.selectedModel.id) };
  return compact({ chatId: chat.id, requestIds: chat.requestIds, model, summary: fold.summary });
}
