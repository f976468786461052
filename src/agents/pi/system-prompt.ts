// Pi stores its system prompt and tools as messages that patch one another. Most of its models take only a leading
// one for the system prompt, so every compaction carries their sum.
import { isObject, type Json, object, objects, text } from "../../core/json.ts";
import { textOf } from "../content.ts";

/** The system message that a record holds: a patch, or a compaction's whole prompt. */
export function readSystemMessage({ type, message, systemMessage }: Json): Json | undefined {
  if (type === "compaction") return isObject(systemMessage) ? { ...systemMessage, isWhole: true } : undefined;
  return type === "message" && isObject(message) && message.role === "system" ? message : undefined;
}

/** One message with the prompt and tools that these leave in force. */
export function mergeSystemMessages(messages: Json[]): Json | undefined {
  const inForce = messages.slice(
    Math.max(
      0,
      messages.findLastIndex(({ isWhole }) => isWhole),
    ),
  );
  if (!inForce.length) return undefined;
  const sections = new Map<string, unknown>();
  const tools = new Map<string, Json>();
  for (const message of inForce) {
    for (const [name, section] of Object.entries(object(message.sections))) {
      if (section === null) sections.delete(name);
      else sections.set(name, section);
    }
    for (const tool of objects(message.toolsRemoved)) tools.delete(text(tool.name));
    for (const tool of objects(message.toolsAdded)) tools.set(text(tool.name), tool);
  }
  return {
    role: "system",
    content: inForce.flatMap(({ content }) => textOf(content) || []).join("\n\n"),
    sections: Object.fromEntries(sections),
    toolsAdded: [...tools.values()],
    timestamp: Date.now(),
  };
}
