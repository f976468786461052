// The prose of a summary that no model wrote. Our own words are few, since the conversation may not be in English.
import { quoteLine, takeStart } from "./quote.ts";

const OPENING = "The conversation is recorded below.";
const LEADS = { user: "Earlier, the user wrote", agent: "Earlier, the agent wrote" };
export const COMPUTED_OPENING = new RegExp(`^${OPENING}(?: (?:The|Earlier, the) (?:user|agent) wrote: “[^”]*”)?`, "m");

/** Names the subject by quoting the start of one message. */
export function openingWith(speaker: keyof typeof LEADS, message: string, length: number): string {
  const line = quoteLine(message, 2 * length);
  return `${OPENING} ${LEADS[speaker]}: “${line.length > length ? `${takeStart(line, length - 2)} …` : line}”`;
}

export const SILENT_OPENING = "Neither the user nor the agent said anything in this part.";

export const withoutOpening = (prose: string): string =>
  prose.replace(COMPUTED_OPENING, "").replace(SILENT_OPENING, "").trim();
