// `recall` and `read` as tools that Copilot's agent can call.
import { basename } from "node:path";
import { Disposable, LanguageModelTextPart, LanguageModelToolResult, lm } from "vscode";
import { count, type Json, object, text } from "../../core/json.ts";
import { COPILOT_CHAT, type HistoryQuestion } from "../../protocol/copilot.ts";
import type { Services } from "../services.ts";
import { chatIdOf } from "./chat-commands.ts";

export function registerHistoryTools({ server, sessions }: Services, whyMissing: string): Disposable {
  /** The token names the calling chat, though not by contract. Without it, that is the one last typed in. */
  async function callingChat(token: unknown): Promise<string> {
    await server.scanned;
    const path = text(object(object(token).sessionResource).path);
    const chats = sessions.all.filter(({ agent }) => agent === COPILOT_CHAT);
    const chat = path ? chats.find(({ file }) => basename(file).split(".")[0] === chatIdOf({ path })) : chats[0];
    if (!chat) throw new Error(whyMissing);
    return chat.file;
  }

  /** A chat that goes on from another session reads that one. Only this workspace's sessions are in reach. */
  async function namedSession(wanted: string): Promise<string> {
    await server.scanned;
    const [match, other] = sessions.all.filter(
      ({ file, id, unplaced }) => !unplaced && (file === wanted || id.startsWith(wanted)),
    );
    if (!match || other) throw new Error(`"${wanted}" is not the id or file of one session of this workspace.`);
    return match.file;
  }

  const register = (name: string, questionOf: (input: Json) => HistoryQuestion) =>
    lm.registerTool<Json>(name, {
      async invoke({ input, toolInvocationToken }) {
        const wanted = text(input.session).trim();
        const file = await (wanted ? namedSession(wanted) : callingChat(toolInvocationToken));
        const answer = await server.request("answerTool", { file, question: questionOf(input) });
        return new LanguageModelToolResult([new LanguageModelTextPart(answer)]);
      },
    });

  return Disposable.from(
    register("foldcheck_recall", ({ query }) => ({ query: text(query) })),
    register("foldcheck_read", ({ line, page }) => ({ line: count(line), page: count(page) || undefined })),
  );
}
