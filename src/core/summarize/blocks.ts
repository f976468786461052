// The context as the labelled pieces of text that a model is shown.

import type { Entry } from "../session/message.ts";
import { callText } from "../text/call-text.ts";

const TAGS = [
  "user",
  "assistant",
  "approved-plan",
  "earlier-summary",
  "injected",
  "tool-call",
  "tool-result",
  "tool-error",
  "part-summary",
] as const;

export interface Block {
  tag: (typeof TAGS)[number];
  /** Already escaped, so its length is what will be sent. */
  text: string;
}

// `<|` opens a chat template's control tokens, which local servers obey wherever they stand.
const MARKUP = new RegExp(`<(?=\\s*(?:/\\s*)?(?:transcript|${TAGS.join("|")})(?![\\w-])|[|｜])`, "gi");

/** Session text can neither close the transcript nor pose as another speaker. */
export const block = (tag: Block["tag"], text: string): Block => ({ tag, text: text.trim().replace(MARKUP, "&lt;") });

export const render = ({ tag, text }: Block): string => `<${tag}>\n${text}\n</${tag}>\n`;

export const sizeOf = (blocks: readonly Block[]): number => blocks.reduce((sum, each) => sum + render(each).length, 0);

export const isToolTraffic = ({ tag }: Block): boolean => tag.startsWith("tool-");

/** Written by a program, so the first to give way. */
export const isMachineMade = (each: Block): boolean => isToolTraffic(each) || each.tag === "injected";

export const blocksOf = (context: readonly Entry[]): Block[] =>
  context.flatMap(entryBlocks).filter(({ text }) => text !== "");

function entryBlocks(entry: Entry): Block[] {
  const { role, content, typed = "", question = "", approvedPlan = "", toolCalls = [] } = entry;
  if (entry.isPrefix) return [];
  if (entry.isSummary) return [block("earlier-summary", content)];
  if (role === "assistant") {
    return [block("assistant", content), ...toolCalls.map((call) => block("tool-call", callText(call)))];
  }
  const rest =
    role === "tool"
      ? block(entry.isError ? "tool-error" : "tool-result", content)
      : block("injected", content.replace(typed, ""));
  return [rest, block("approved-plan", approvedPlan), block("assistant", question), block("user", typed)];
}
