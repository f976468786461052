// `recall` and `read` as tools that Copilot's agent can call.
import { basename } from "node:path";
import * as vscode from "vscode";
import { count, type Json, object, text } from "../../core/json.ts";
import type { HistoryAnswer, HistoryQuestion } from "../../core/session/history-tools.ts";
import { COPILOT_CHAT } from "../../protocol/copilot.ts";
import type { Services } from "../services.ts";
import { decodeChatId, findLastOpening } from "./chat-commands.ts";

/** Newer than the oldest VS Code that the extension runs in. */
const { LanguageModelDataPart } = vscode as { LanguageModelDataPart?: new (data: Uint8Array, type: string) => unknown };

function toToolResult(answer: HistoryAnswer): vscode.LanguageModelToolResult {
  const attached = answer.attachments.flatMap(({ data, mediaType }) =>
    LanguageModelDataPart && data && mediaType ? new LanguageModelDataPart(Buffer.from(data, "base64"), mediaType) : [],
  );
  const parts = [new vscode.LanguageModelTextPart(answer.text), ...attached];
  return new vscode.LanguageModelToolResult(parts as vscode.LanguageModelTextPart[]);
}

export function registerHistoryTools({ server, sessions }: Services, whyMissing: string): vscode.Disposable {
  /** The token names the calling chat, though not by contract. Without it, only a single chat is certain. */
  async function findCallingChat(token: unknown): Promise<string | undefined> {
    await server.scanned;
    const path = text(object(object(token).sessionResource).path);
    const [chat, other] = sessions.all.filter(
      ({ agent, file }) => agent === COPILOT_CHAT && (!path || basename(file).split(".")[0] === decodeChatId({ path })),
    );
    if (other && !path) throw new Error("This version of VS Code does not say which chat is asking.");
    return chat?.file;
  }

  const register = (name: string, toQuestion: (input: Json) => HistoryQuestion) =>
    vscode.lm.registerTool<Json>(name, {
      async invoke({ input, toolInvocationToken }) {
        const file = await findCallingChat(toolInvocationToken);
        const question = { ...toQuestion(input), session: text(input.session).trim() || undefined };
        if (file) return toToolResult(await server.request("askHistoryTool", { file, question }));
        // A chat is saved only after a minute or so, and its agent may want a line of its source before that.
        const opening = question.session && findLastOpening();
        if (!opening) throw new Error(whyMissing);
        return toToolResult(await server.request("askHistoryToolOfNewChat", { opening, question }));
      },
    });

  return vscode.Disposable.from(
    register("foldcheck_recall", ({ query }) => ({ query: text(query) })),
    register("foldcheck_read", ({ line, page }) => ({ line: count(line), page: count(page) || undefined })),
  );
}
