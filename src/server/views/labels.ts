// How a session and its messages are named and written out for the person.

import { plural } from "../../core/format.ts";
import type { Entry } from "../../core/session/message.ts";
import { type Compaction, titleOf } from "../../core/session/transcript.ts";
import { callText } from "../../core/text/call-text.ts";
import type { Opened } from "../../engine/status.ts";
import type { Speaker } from "../../protocol/rows.ts";
import type { Heading } from "../../protocol/view.ts";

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

export const authorOf = ({ by }: Compaction, { agent }: Opened): string => (by === "agent" ? agent.name : "Foldcheck");

export function headingOf({ agent, session }: Opened): Heading {
  const { title, history, broken, untested, warnings = [] } = session;
  const skipped =
    broken.length && `${plural(broken.length, "line")} of the file could not be read, from line ${broken[0]}.`;
  return {
    title: title ?? titleOf(history) ?? "Untitled session",
    agent: agent.id,
    agentName: agent.name,
    warnings: [skipped, ...warnings, untested].flatMap((sentence) => sentence || []),
  };
}
