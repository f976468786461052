import { conversationOf } from "../facts/conversation.ts";
import type { FoldedHistory } from "../facts/fact.ts";
import { openingWith, SILENT_OPENING } from "../record/opening.ts";

/** A shorter message, such as a greeting, does not say what the work is about. */
const TELLING = 25;
const LONGEST_QUOTE = 160;
const SHORTEST_QUOTE = 60;

/** The computed openings for a summary of so many characters, best first. Each is judged like anyone's prose. */
export function openingsFor(material: FoldedHistory, room: number): string[] {
  const length = Math.min(LONGEST_QUOTE, Math.max(SHORTEST_QUOTE, Math.floor(room / 80)));
  const openings = (["user", "agent"] as const).flatMap((speaker) => {
    const texts = conversationOf(material).flatMap((said) => (said.speaker === speaker ? said.text : []));
    const isTelling = (text: string) => text.length >= TELLING;
    const longest = texts.reduce((most, text) => (text.length > most.length ? text : most), "");
    const quote = (size: number) => (text?: string) => (text ? openingWith(speaker, text, size) : []);
    return [
      ...[texts.find(isTelling)].flatMap(quote(length)),
      ...[texts.findLast(isTelling), longest].flatMap(quote(LONGEST_QUOTE)),
    ];
  });
  return [...new Set([...openings, SILENT_OPENING])];
}
