// Entry point: makes a VS Code window the companion of its own chats, which takes their folds and undos.
import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Fold } from "../agents/agent.ts";
import { useChatFolder } from "../agents/copilot-chat/places.ts";
import type { CopilotChat } from "../agents/copilot-chat/read.ts";
import { type Compact, compactOpenChat } from "../agents/copilot-chat/route.ts";
import { toOpening } from "../agents/sources.ts";
import { canonical } from "../files/paths.ts";
import { identifyProcess } from "../files/processes.ts";
import { announce } from "./connect/presence.ts";
import { drainWith } from "./deliver/drain.ts";
import { planChange } from "./deliver/file-carrier.ts";
import { Refusal } from "./deliver/result.ts";
import { readForWrite, type Seen, writeChange } from "./deliver/session-writer.ts";
import { isUnderWay } from "./deliver/submit.ts";
import type { LockedState } from "./session-state.ts";

export type { ChatCompactAnswer, CompactRequest } from "../agents/copilot-chat/route.ts";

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

async function sendToOpenChat(locked: LockedState, chat: CopilotChat, fold: Fold, compact: Compact): Promise<Delivery> {
  const { pending } = locked.state;
  if (!pending || (await isUnderWay(pending))) return { outcome: "nothing" };
  const { closed, altered } = await compactOpenChat(chat, fold, compact);
  if (altered) throw new Refusal(altered);
  if (closed) {
    const wholeSummary = fold.cut === chat.context.length ? await toOpening(fold, chat) : undefined;
    return { outcome: "closed", reason: closed, wholeSummary };
  }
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

/** From now on the folder's chats are found, and what is accepted for them waits for this process. Gives its address. */
export async function holdChats(folder: string): Promise<string> {
  useChatFolder(folder);
  const address = join(await canonical(dirname(folder)), basename(folder));
  if (existsSync(folder)) await announce(address, process.pid);
  return address;
}
