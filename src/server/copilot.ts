// The worker's answers about VS Code's own chats.
import { takeChatJob } from "../engine/editor-chat.ts";
import { type ChatCompactAnswer, COMPACT_CHAT, type CompactRequest } from "../protocol/copilot.ts";
import type { Handlers, Host } from "./host.ts";

export function copilotHandlers({ connection }: Host): Handlers<"takeChatJob"> {
  const compact = (request: CompactRequest) => connection.sendRequest<ChatCompactAnswer>(COMPACT_CHAT, request);
  return {
    takeChatJob: ({ file, route }) => takeChatJob(file, route === "live" ? compact : undefined),
  };
}
