import type { Entry } from "./message.ts";

/**
 * Who wrote a message. `user` is only ever the person. `prefix` is the system prompt with the project's instructions,
 * and `system` all else that a program put into the conversation: see the entry's `kind`.
 */
export type Speaker = "user" | "agent" | "tool" | "summary" | "prefix" | "system";

export function identifySpeaker({ role, typed, kind, isSummary, isPrefix }: Entry): Speaker {
  if (isSummary) return "summary";
  if (isPrefix) return "prefix";
  if (typed !== undefined) return "user";
  if (role === "tool") return "tool";
  return role === "assistant" && kind !== "provider-error" && kind !== "client" ? "agent" : "system";
}
