// How a session and its messages are named and written out for the person.

import { plural } from "../../core/format.ts";
import type { Entry, EntryKind } from "../../core/session/message.ts";
import { identifySpeaker } from "../../core/session/speaker.ts";
import { type Compaction, titleOf } from "../../core/session/transcript.ts";
import { callText } from "../../core/text/call-text.ts";
import type { Opened } from "../../engine/status.ts";
import type { RowSpeaker } from "../../protocol/rows.ts";
import type { Heading } from "../../protocol/view.ts";

/** The filter that shows or hides a message. */
export function findFilter(entry: Entry): RowSpeaker {
  const speaker = identifySpeaker(entry);
  return speaker === "user" ? "you" : speaker === "agent" || speaker === "tool" ? speaker : "other";
}

const KINDS: Record<EntryKind, string> = {
  instructions: "instructions",
  report: "report",
  notification: "notification",
  "provider-error": "provider's error",
  client: "injected",
  resent: "injected",
  unknown: "unknown record",
};

export function labelOf(entry: Entry): string {
  const speaker = identifySpeaker(entry);
  if (speaker === "system") return KINDS[entry.kind ?? "client"];
  if (speaker === "tool" && entry.isError) return "error";
  return speaker === "user" ? "you" : speaker === "prefix" ? "system" : speaker;
}

/** Whether Keep and Drop mean anything for it. */
export const canChoose = ({ isPrefix, isSummary, kind }: Entry): boolean =>
  !isPrefix && !isSummary && kind !== "resent";

export const fullText = ({ content, toolCalls = [] }: Entry): string =>
  [content, ...toolCalls.map(callText)].filter(Boolean).join("\n\n");

export const authorOf = ({ by }: Compaction, { agent }: Opened): string => (by === "agent" ? agent.name : "Foldcheck");

export function buildHeading({ agent, session }: Opened): Heading {
  const { title, history, broken, warnings = [] } = session;
  const skipped =
    broken.length && `${plural(broken.length, "line")} of the file could not be read, from line ${broken[0]}.`;
  return {
    title: title ?? titleOf(history) ?? "Untitled session",
    agent: agent.id,
    agentName: agent.name,
    warnings: [skipped, ...warnings].flatMap((sentence) => sentence || []),
  };
}
