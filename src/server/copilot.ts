// The worker's answers about VS Code's own chats.
import { readAnswer, recallAnswer } from "../core/session/history-tools.ts";
import { takeChatJob } from "../engine/editor-chat-jobs.ts";
import { openSession } from "../engine/status.ts";
import { COMPACT_CHAT, type CompactAnswer, type CompactRequest } from "../protocol/copilot.ts";
import type { Handlers, Host } from "./host.ts";

export function copilotHandlers({ connection }: Host): Handlers<"takeChatJob" | "answerTool"> {
  const compact = (request: CompactRequest) => connection.sendRequest<CompactAnswer>(COMPACT_CHAT, request);
  return {
    takeChatJob: ({ file, route }) => takeChatJob(file, route === "live" ? compact : undefined),
    async answerTool({ file, question }) {
      const { history } = (await openSession(file)).session;
      const answer =
        "query" in question
          ? recallAnswer(history, question.query) || "No message matches."
          : readAnswer(history, question.line, question.page);
      // Session text can hold half of a surrogate pair, which model APIs reject.
      return answer.replace(/\p{Surrogate}/gu, "\ufffd");
    },
  };
}
