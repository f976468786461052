// Takes the passages that the person struck out from the history itself, so that no shortened quotation has a piece of one.
import { isObject } from "../json.ts";
import { STRUCK_MARK } from "../record/quote.ts";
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

/** The fields of an entry that hold session text. */
const TEXTS = ["content", "typed", "pastes", "body", "name", "question", "approvedPlan"] as const;

export function withoutStruck(material: FoldedHistory, passages: readonly string[] = []): FoldedHistory {
  if (!passages.length) return material;
  const strike = prepareStrike(passages);
  const within = <T>(value: T): T => {
    if (typeof value === "string") return strike(value) as T;
    if (Array.isArray(value)) return value.map(within) as T;
    if (!isObject(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, child]) => [key, within(child)])) as T;
  };
  const history = material.history.map((entry) => ({
    ...entry,
    ...Object.fromEntries(TEXTS.map((field) => [field, within(entry[field])])),
    toolCalls: entry.toolCalls?.map((call) => ({ ...call, args: within(call.args) })),
  }));
  // A pin is taken back by unpinning it.
  return { ...material, history, notes: within(material.notes), supplied: within(material.supplied) };
}
