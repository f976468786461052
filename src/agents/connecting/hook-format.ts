// The form of hooks that Codex, Gemini CLI and Qwen Code share.
import type { Json } from "../../core/json.ts";

export const hookGroup = (command: string, more: Json = {}): Json => ({
  hooks: [{ type: "command", command, ...more }],
});

export const hooksFile = (events: string[], group: Json): Json => ({
  hooks: Object.fromEntries(events.map((event) => [event, [group]])),
});
