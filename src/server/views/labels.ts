// How a session's messages are named and written out for the person.
import { isObject } from "../../core/json.ts";
import { argumentText, type Entry, type ToolCall } from "../../core/session/message.ts";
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

export function callText(call: ToolCall): string {
  if (!isObject(call.args)) return `${call.name} ${argumentText(call)}`;
  const lines = Object.entries(call.args).map(([key, args]) => `${key}: ${argumentText({ ...call, args })}`);
  return [call.name, ...lines].join("\n");
}

export const fullText = ({ content, toolCalls = [] }: Entry): string =>
  [content, ...toolCalls.map(callText)].filter(Boolean).join("\n\n");
