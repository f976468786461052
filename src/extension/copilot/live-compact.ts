// Folds an open chat: runs its `/compact` with our model selected, which answers with the accepted summary.

import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { lm } from "vscode";
import { messageOf } from "../../core/errors.ts";
import { type Json, object, text } from "../../core/json.ts";
import type { ChatCompactAnswer, CompactRequest } from "../../protocol/copilot.ts";
import { notify } from "../views/messages.ts";
import { focusedRequests, revealChat, runInChat, sendKeepingDraft } from "./chat-commands.ts";
import { OUR_MODEL, whileAnswering } from "./summary-model.ts";

/** The session is locked meanwhile, so a `/compact` that never ends must not be waited for. */
const TIME_LIMIT_MS = 90_000;

/** Gives the chat the focus, and gives its requests. None if it could not be opened. */
async function focus({ chatId, requestIds }: CompactRequest): Promise<Json[]> {
  const own = (requests: Json[]) => (requests[0]?.requestId === requestIds[0] ? requests : undefined);
  const focused = own(await focusedRequests());
  if (focused) return focused;
  await revealChat(chatId);
  return own(await focusedRequests()) ?? [];
}

async function restoreModel(request: CompactRequest): Promise<void> {
  try {
    await focus(request);
    await runInChat({ modelSelector: request.model });
  } catch (error) {
    notify("warning", `Select your model in the chat again: Foldcheck could not. ${messageOf(error)}`);
  }
}

async function answerCompact(request: CompactRequest): Promise<ChatCompactAnswer> {
  const { model, requestIds, summary } = request;
  if (!(await lm.selectChatModels(OUR_MODEL)).length)
    return { closed: "VS Code allows no model of an extension here." };
  if (!(await lm.selectChatModels(model)).length) return { closed: `The chat's model, ${model.id}, is not available.` };
  const requests = await focus(request);
  if (!requests.length) return { closed: "The chat could not be opened." };
  if (requests.map(({ requestId }) => requestId).join() !== requestIds.join()) {
    return { closed: "The chat has gone on since this summary was made." };
  }
  try {
    const run = sendKeepingDraft({ query: "/compact", modelSelector: OUR_MODEL, blockOnResponse: true });
    await Promise.race([run, sleep(TIME_LIMIT_MS, undefined, { ref: false })]);
  } finally {
    await restoreModel(request);
  }
  const { result } = object((await focus(request))[requestIds.length]);
  const stored = text(object(object(object(result).metadata).summary).text);
  if (!stored) return { closed: "Copilot's /compact stored no summary." };
  return stored.startsWith(summary)
    ? {}
    : { altered: "Copilot stored another summary than yours. Undo takes it back." };
}

/** One chat at a time, since there is one focus and one model. */
const inTurn = pLimit(1);

export const compactChat = (request: CompactRequest): Promise<ChatCompactAnswer> =>
  inTurn(() => whileAnswering(request.summary, () => answerCompact(request))).catch((error) => ({
    closed: messageOf(error),
  }));
