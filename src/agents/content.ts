import { isObject, list, text } from "../core/json.ts";
import { IMAGE_TOKENS } from "../core/session/message.ts";

/** The text of a message's content, which is a string or a list of blocks. */
export function textOf(content: unknown): string {
  if (!Array.isArray(content)) return text(content);
  return content
    .map((block) => (isObject(block) ? text(block.text) : text(block)))
    .filter(Boolean)
    .join("\n");
}

export const imageTokens = (content: unknown): number =>
  IMAGE_TOKENS * list(content).filter((block) => isObject(block) && text(block.type).includes("image")).length;
