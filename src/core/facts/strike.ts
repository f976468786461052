// Takes the passages that the person struck out from the history itself, so that no shortened quotation has a piece of one.
import { STRUCK_MARK } from "../record/quote.ts";
import { mapEntryText } from "../session/map-text.ts";
import type { FoldedHistory } from "./fact.ts";

/** A pattern cannot be of any length, so a longer passage is looked for in even pieces. */
const LONGEST_PATTERN = 1000;

const escapePattern = (text: string): string => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
const MARK = escapePattern(STRUCK_MARK);
const MARKS = new RegExp(`${MARK}(?:\\s*${MARK})+`, "g");

function splitEvenly(passage: string): string[] {
  const count = Math.ceil(passage.length / LONGEST_PATTERN);
  const size = Math.ceil(passage.length / count);
  return Array.from({ length: count }, (_, index) => passage.slice(index * size, (index + 1) * size).trim());
}

/** Finds a passage also where it is wrapped differently, or escaped inside a script. */
export function prepareStrike(passages: readonly string[]): (text: string) => string {
  const patterns = passages
    .toSorted((a, b) => b.length - a.length)
    .flatMap((passage) => splitEvenly(passage.trim()))
    .filter(Boolean)
    .flatMap((piece) => [...new Set([piece, JSON.stringify(piece).slice(1, -1)])])
    // The mark comes first, so that striking twice changes nothing.
    .map((piece) => new RegExp(`${MARK}|${escapePattern(piece).replace(/\s+/g, "\\s+")}`, "g"));
  if (!patterns.length) return (text) => text;
  return (text) =>
    patterns.reduce((rest, pattern) => rest.replace(pattern, STRUCK_MARK), text).replace(MARKS, STRUCK_MARK);
}

export function withoutStruck(material: FoldedHistory, passages: readonly string[] = []): FoldedHistory {
  if (!passages.length) return material;
  const strike = prepareStrike(passages);
  const history = material.history.map((entry) => mapEntryText(entry, strike));
  return { ...material, history, notes: material.notes.map(strike), supplied: material.supplied?.map(strike) };
}
