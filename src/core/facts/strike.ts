// Takes the passages that the person struck out from the history itself, so that no shortened quotation has a piece of one.
import { STRUCK_MARK } from "../record/quote.ts";
import { mapEntryText } from "../session/map-text.ts";
import type { FoldedHistory } from "./fact.ts";

/** Finds a passage also where it is wrapped differently, or escaped inside a script. */
export function prepareStrike(passages: readonly string[]): (text: string) => string {
  const sources = passages
    .map((passage) => passage.trim())
    .filter(Boolean)
    .sort((a, b) => b.length - a.length)
    .flatMap((passage) => [...new Set([passage, JSON.stringify(passage).slice(1, -1)])])
    .map((passage) => passage.replace(/[.*+?^${}()|[\]\\]/g, "\\$&").replace(/\s+/g, "\\s+"));
  if (!sources.length) return (text) => text;
  // The mark comes first, so that striking twice changes nothing.
  const pattern = new RegExp([STRUCK_MARK.replace(/[[\]]/g, "\\$&"), ...sources].join("|"), "g");
  return (text) => text.replace(pattern, STRUCK_MARK);
}

export function withoutStruck(material: FoldedHistory, passages: readonly string[] = []): FoldedHistory {
  if (!passages.length) return material;
  const strike = prepareStrike(passages);
  const history = material.history.map((entry) => mapEntryText(entry, strike));
  return { ...material, history, notes: material.notes.map(strike), supplied: material.supplied?.map(strike) };
}
