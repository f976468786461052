// What a session stores at a line, as every front end shows it.
import { callText } from "../text/call-text.ts";
import type { Attachment, Entry } from "./message.ts";

export const isTextDocument = ({ data, mediaType }: Attachment): boolean => !!data && !!mediaType?.startsWith("text/");

function describeAttachment(attachment: Attachment): string {
  const { kind, name, mediaType, location, data = "" } = attachment;
  const details = [...new Set([name, mediaType, location].filter(Boolean))].join(", ");
  const label = `[Attached ${kind}${details && `: ${details}`}${data || location ? "" : ". The session does not store it"}]`;
  return isTextDocument(attachment) ? `${label}\n${Buffer.from(data, "base64").toString()}` : label;
}

/** Some records keep their text apart from what the model is sent. */
export const joinText = ({ content, body }: Entry): string =>
  !body || content.includes(body) ? content : `${content}\n\n${body}`.trimStart();

/** A message's whole text, and then each of its attachments and tool calls. */
export const storedText = (entry: Entry): string =>
  [
    joinText(entry),
    ...(entry.attachments ?? []).map(describeAttachment),
    ...(entry.toolCalls ?? []).map((call) => `Tool call: ${callText(call)}`),
  ]
    .filter(Boolean)
    .join("\n\n");

/**
 * The messages at a line, of which there can be several or none, with `around` neighbours on each side. `session`
 * names a source of a continued session.
 */
export function storedAt(history: readonly Entry[], line: number, around = 0, session?: string): Entry[] {
  const found = new Set<Entry>();
  history.forEach((entry, index) => {
    if (entry.line !== line || entry.session !== session) return;
    for (const near of history.slice(Math.max(0, index - around), index + around + 1)) found.add(near);
  });
  return [...found];
}

/** Says that a line holds no message, and which lines nearby do, or which source has that line. */
export function nothingAt(history: readonly Entry[], line: number, session?: string): string {
  const lines = history.flatMap((entry) => (entry.session === session ? entry.line : [])).sort((a, b) => a - b);
  const nearest = [lines.findLast((other) => other < line), lines.find((other) => other > line)].filter(Boolean);
  const source = history.findLast((entry) => entry.line === line && entry.session)?.session;
  return [
    `No message is stored at line ${line}${session ? ` of session ${session}` : ""}.`,
    nearest.length && `The nearest ${nearest.length > 1 ? "are at lines" : "is at line"} ${nearest.join(" and ")}.`,
    source && `Session ${source}, which this one continues, has that line.`,
  ]
    .filter(Boolean)
    .join(" ");
}
