// How a session's messages are named and written out for the person.

import type { Entry } from "../../core/session/message.ts";
import { callText } from "../../core/text/call-text.ts";
import type { Speaker } from "../../protocol/view.ts";

export function speakerOf({ role, typed, isSummary }: Entry): Speaker {
  if (isSummary) return "other";
  if (typed !== undefined) return "you";
  return role === "assistant" ? "agent" : role === "tool" ? "tool" : "other";
}

export function labelOf(entry: Entry): string {
  if (entry.isSummary) return "summary";
  if (entry.isPrefix || entry.role === "system") return "system";
  const speaker = speakerOf(entry);
  return speaker === "other" ? "injected" : speaker === "tool" && entry.isError ? "error" : speaker;
}

export const fullText = ({ content, toolCalls = [] }: Entry): string =>
  [content, ...toolCalls.map(callText)].filter(Boolean).join("\n\n");
