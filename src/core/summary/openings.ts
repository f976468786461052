// How a summary starts: with the request in hand, and with a computed opening if nobody wrote any prose.
import { listSaid, type Said } from "../facts/conversation.ts";
import type { FoldedHistory } from "../facts/fact.ts";
import { lineLabel } from "../record/labels.ts";
import { openingWith, SILENT_OPENING } from "../record/opening.ts";
import { quoteLine } from "../record/quote.ts";
import { REQUEST_FOLLOWS } from "../record/sections.ts";
import { type Entry, isPrompt } from "../session/message.ts";

/** A shorter message, such as a greeting or "go on", does not say what the work is about. */
const TELLING = 25;
const LONGEST_QUOTE = 160;
const SHORTEST_QUOTE = 60;
const LONGEST_REQUEST = 600;
const SHORT_SUMMARY = 8000;
const LONG_SUMMARY = 20_000;

const isTelling = (text: string): boolean => text.length >= TELLING;

/** The computed openings for a summary of so many characters, best first. Each is judged like anyone's prose. */
export function listOpenings(material: FoldedHistory, room: number, dropped: ReadonlySet<string>): string[] {
  const length = Math.min(LONGEST_QUOTE, Math.max(SHORTEST_QUOTE, Math.floor(room / 80)));
  const spoken = listSaid(material).filter(({ entry }) => !dropped.has(entry.id));
  const openings = (["user", "agent"] as const).flatMap((speaker) => {
    const texts = spoken.flatMap((said) => (said.speaker === speaker ? said.text : []));
    const longest = texts.reduce((most, text) => (text.length > most.length ? text : most), "");
    const quote = (size: number) => (text?: string) => (text ? openingWith(speaker, text, size) : []);
    return [
      ...[texts.find(isTelling)].flatMap(quote(length)),
      ...[texts.findLast(isTelling), longest].flatMap(quote(LONGEST_QUOTE)),
    ];
  });
  return [...new Set([...openings, SILENT_OPENING])];
}

/** The newest request that says what is wanted; then the newest words of the person and of the agent, if they are later. */
export function describeRequest(spoken: readonly Said[], tail: readonly Entry[], room: number): string[] {
  if (tail.some((entry) => isPrompt(entry) && isTelling(entry.typed?.trim() ?? ""))) return [REQUEST_FOLLOWS];
  const words = spoken.filter(({ speaker }) => speaker === "user");
  const request = words.findLast(({ text, answers, entry }) => isTelling(text) && !answers && entry.role === "user");
  const last = spoken.findLast(({ speaker }) => speaker === "user" || speaker === "agent");
  const length = Math.min(LONGEST_REQUEST, Math.max(SHORTEST_QUOTE, Math.floor(room / 60)));
  // The smaller a summary is, the nearer is the end of its conversation.
  const reply = words.length && !tail.length && room > LONG_SUMMARY ? last : undefined;
  return [...new Set([request, request && room < SHORT_SUMMARY ? undefined : words.at(-1), reply])].flatMap((said) => {
    if (!said) return [];
    const question = said.fact?.question ? `, answering “${said.fact.question}”` : "";
    const lead =
      said.speaker === "agent" ? "The agent's last words" : said === request ? "The user" : "The user's last words";
    return `- ${lead}, in turn ${said.turn}, ${lineLabel(said.entry)}${question}: “${quoteLine(said.text, length)}”`;
  });
}
