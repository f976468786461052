// The messages about VS Code's own chats.
import type { ChatCompactAnswer, CompactRequest, Delivery } from "../engine/editor-chat.ts";

export type { ChatCompactAnswer, CompactRequest, Delivery };

export const COPILOT_CHAT = "copilot-chat";

export interface CopilotRequests {
  /** Gives the folder's address, with which the addresses of its chats start. */
  holdChats(place: { folder: string }): string;
  takeChatJob(job: { file: string; route: "live" | "append" }): Delivery;
}

/** What the server asks of the extension, which alone can reach an open chat. */
export const COMPACT_CHAT = "foldcheck/compactChat";
