// Entry point: takes the fold or undo that waits for a chat of this window, and gets it into that chat.
import type { Fold } from "../agents/agent.ts";
import { copilotChat } from "../agents/copilot-chat/index.ts";
import { type CopilotChat, read } from "../agents/copilot-chat/read.ts";
import { text } from "../core/json.ts";
import { readHead } from "../files/records.ts";
import { takeJob, type Work } from "./commit/companion-jobs.ts";
import { Refusal } from "./commit/result.ts";
import { changeSession } from "./commit/session-writer.ts";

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
export type CompactAnswer = { closed?: string; altered?: string };

export type Delivery =
  /** Nothing waits, or the chat has it and its file is yet to show that. */
  | { outcome: "nothing" }
  | { outcome: "appended" }
  /** It still waits. It can be appended, or go into a new chat if it covers the whole conversation. */
  | { outcome: "closed"; reason: string; wholeSummary?: string };

/** By the chat's file: the fold that its `/compact` was answered with. */
const answered = new Map<string, Fold>();

const readChat = async (file: string): Promise<CopilotChat> => read({ file, head: await readHead(file), start: 0 });

/** Copilot's record has no room for our mark, so that is added once the record is in the file. */
async function openLabelled(file: string) {
  const fold = answered.get(file);
  if (fold) {
    await changeSession(file, async () => {
      const chat = await readChat(file);
      const stored = chat.compactions.findLast(({ mark, summary }) => !mark && summary === fold.summary);
      const append = stored ? chat.label(stored, fold.mark) : [];
      if (stored) answered.delete(file);
      return { change: append.length ? { append } : undefined, value: undefined };
    });
  }
  return { agent: copilotChat, session: await readChat(file) };
}

function whyNotLive({ context, takesCompact, selectedModel }: CopilotChat, { cut, summary }: Fold) {
  if (cut < context.length) return "It keeps the newest messages, and Copilot's /compact keeps none.";
  if (!takesCompact) return "Copilot's /compact gives a lasting summary only straight after a turn in agent mode.";
  if (!selectedModel.id) return "The chat names no model, so yours could not be selected again.";
  const isCutShort = summary.includes("<summary>") && summary.includes("</summary>");
  return isCutShort ? "It holds a <summary> element, at which Copilot would cut it short." : undefined;
}

async function append(work: Work, chat: CopilotChat): Promise<Delivery> {
  await changeSession(chat.file, async ({ session }) => {
    const isSame = chat.context.every(({ id }, index) => session.context[index]?.id === id);
    if (!isSame) throw new Refusal("The chat has changed since this was checked.");
    const change = await (work.fold ? session.fold(work.fold) : session.undo(work.undo.compaction, work.undo.mark));
    return { change, value: undefined };
  });
  return { outcome: "appended" };
}

/** With `compact` a fold goes to the open chat. Without it, it is appended, as an undo always is. */
export async function takeChatJob(
  file: string,
  compact?: (request: CompactRequest) => Promise<CompactAnswer>,
): Promise<Delivery> {
  const open = () => openLabelled(file);
  const delivery = await takeJob(file, open, async (work, { session }): Promise<Delivery> => {
    const { fold } = work;
    if (fold && answered.get(file)?.mark.id === fold.mark.id) return { outcome: "nothing" };
    if (!fold || !compact) return append(work, session);
    const { id: chatId, requestIds, selectedModel, context } = session;
    const model = { vendor: text(selectedModel.vendor), id: text(selectedModel.id) };
    const obstacle = whyNotLive(session, fold);
    const { closed, altered }: CompactAnswer = obstacle
      ? { closed: obstacle }
      : await compact({ chatId, requestIds, model, summary: fold.summary });
    if (altered) throw new Refusal(altered);
    const wholeSummary = fold.cut === context.length ? fold.summary : undefined;
    if (closed) return { outcome: "closed", reason: closed, wholeSummary };
    answered.set(file, fold);
    return { outcome: "nothing" };
  });
  if (delivery?.outcome !== "appended") return delivery ?? { outcome: "nothing" };
  // This reads it back, and ends the job.
  await takeJob(file, open, async () => {
    throw new Refusal("It was written, but did not read back.");
  });
  return delivery;
}
