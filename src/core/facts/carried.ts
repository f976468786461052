// What an earlier summary contributes when the messages that it stood for are gone.

import { layoutOf, type RecordItem } from "../record/layout.ts";
import { neutralise, quoteLine } from "../record/quote.ts";
import { type SectionName, SOME_LEFT_OUT } from "../record/sections.ts";
import { type Entry, isPrompt } from "../session/message.ts";
import type { Fact, FoldedHistory } from "./fact.ts";
import { makeFact, sourceOf } from "./make.ts";

export interface Carried {
  /** Read back from our record. */
  facts: Fact[];
  /** The prose of a summary of ours. */
  prose: string;
  /** Someone else's summary, which has no record to read. */
  account: string;
  /** How many turns came before the history's first. */
  turns: number;
}

export function carriedBy({ history, partial }: FoldedHistory): Carried {
  const carried: Carried = { facts: [], prose: "", account: "", turns: 0 };
  if (!partial) return carried;
  const start = history.findIndex((entry) => !entry.isSummary && (isPrompt(entry) || entry.role === "assistant"));
  const leading = history.slice(0, start < 0 ? undefined : start).filter((entry) => entry.isSummary);
  // Later summaries know nothing beyond the first one and the originals that follow it.
  const first = history.find((entry) => entry.isSummary && entry.content.trim().length >= 40);
  for (const entry of leading.length || !first ? leading : [first]) readBack(entry, carried);
  if (leading.length) carried.turns = carried.facts.reduce((most, { source }) => Math.max(most, source?.turn ?? 0), 0);
  return carried;
}

function readBack(entry: Entry, carried: Carried): void {
  const { prose, sections } = layoutOf(entry.content);
  const text = prose.map(({ start, end }) => entry.content.slice(start, end)).join("\n\n");
  const append = (key: "prose" | "account", more: string) => {
    carried[key] = `${carried[key]}\n\n${more}`.trim();
  };
  append(sections.length ? "prose" : "account", text);
  for (const { name, items } of sections) {
    for (const item of items) {
      if (name === "earlier") append("account", item.text);
      else if (item.text && `- ${item.text}` !== SOME_LEFT_OUT) carried.facts.push(...factIn(name, item, entry));
    }
  }
}

function factIn(name: SectionName, { text, question, state, turn = 1 }: RecordItem, entry: Entry): Fact[] {
  if (name === "earlier" || name === "middle" || name === "source" || name === "activity") return [];
  // Pins are stored apart and come with the material. One that does not is still the person's, and has no other copy.
  const kind = name === "pin" ? "note" : name;
  const more = { state, source: sourceOf(entry, turn), mustKeep: kind !== "failure" };
  return [makeFact(kind, neutralise(text), { ...more, question: question && quoteLine(question, question.length) })];
}
