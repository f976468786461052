// Entry point: takes the fold or undo that waits for a chat of this window, and gets it into that chat.
import type { Fold } from "../agents/agent.ts";
import type { CopilotChat } from "../agents/copilot-chat/read.ts";
import { text } from "../core/json.ts";
import { identifyProcess } from "../files/processes.ts";
import { drainWith } from "./deliver/drain.ts";
import { planChange } from "./deliver/file-carrier.ts";
import { Refusal } from "./deliver/result.ts";
import { readForWrite, type Seen, writeChange } from "./deliver/session-writer.ts";
import { isUnderWay } from "./deliver/submit.ts";
import type { LockedState } from "./session-state.ts";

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

type Compact = (request: CompactRequest) => Promise<CompactAnswer>;

export type Delivery =
  /** Nothing waits, or the chat has it and its file is yet to show that. */
  | { outcome: "nothing" }
  | { outcome: "appended" }
  /** It still waits. It can be appended, or go into a new chat if it covers the whole conversation. */
  | { outcome: "closed"; reason: string; wholeSummary?: string };

type SeenChat = Seen & { session: CopilotChat };

const readChat = (file: string) => readForWrite(file) as Promise<SeenChat>;

/** Copilot's record has no room for our mark, so that is added once the record is in the file. */
async function openLabelled({ file, state: { pending } }: LockedState) {
  const seen = await readChat(file);
  const stored = seen.session.compactions.findLast(({ mark, summary }) => !mark && summary === pending?.fold?.summary);
  const append = stored && pending?.sent ? seen.session.label(stored, pending.sent.mark) : [];
  if (!append.length) return seen;
  await writeChange(seen, { append });
  return readChat(file);
}

function whyNotLive({ context, takesCompact, selectedModel }: CopilotChat, { cut, summary }: Fold) {
  if (cut < context.length) return "It keeps the newest messages, and Copilot's /compact keeps none.";
  if (!takesCompact) return "Copilot's /compact gives a lasting summary only straight after a turn in agent mode.";
  if (!selectedModel.id) return "The chat names no model, so yours could not be selected again.";
  const isCutShort = summary.includes("<summary>") && summary.includes("</summary>");
  return isCutShort ? "It holds a <summary> element, at which Copilot would cut it short." : undefined;
}

async function sendToOpenChat(locked: LockedState, chat: CopilotChat, fold: Fold, compact: Compact): Promise<Delivery> {
  const { pending } = locked.state;
  if (!pending || (await isUnderWay(pending))) return { outcome: "nothing" };
  const { id: chatId, requestIds, selectedModel, context } = chat;
  const model = { vendor: text(selectedModel.vendor), id: text(selectedModel.id) };
  const obstacle = whyNotLive(chat, fold);
  const { closed, altered }: CompactAnswer = obstacle
    ? { closed: obstacle }
    : await compact({ chatId, requestIds, model, summary: fold.summary });
  if (altered) throw new Refusal(altered);
  const wholeSummary = fold.cut === context.length ? fold.summary : undefined;
  if (closed) return { outcome: "closed", reason: closed, wholeSummary };
  const sent = { ...(await identifyProcess(process.pid)), mark: fold.mark };
  await locked.send({ type: "queue", job: { ...pending, sent } });
  return { outcome: "nothing" };
}

/** With `compact` a fold goes to the open chat. Without it, it is appended, as an undo always is. */
export async function takeChatJob(file: string, compact?: Compact): Promise<Delivery> {
  let delivery: Delivery | undefined;
  const result = await drainWith<SeenChat>(file, (locked) => ({
    open: () => openLabelled(locked),
    async send(work, seen) {
      if (work?.fold && compact) {
        delivery = await sendToOpenChat(locked, seen.session, work.fold, compact);
        return "waiting";
      }
      delivery = { outcome: "appended" };
      return !work || (await writeChange(seen, await planChange(work, seen))) ? "written" : "changed";
    },
  }));
  return delivery && result?.outcome !== "kept" ? delivery : { outcome: "nothing" };
}
