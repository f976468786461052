// Searches a session's whole history: what was said, and the tools' arguments and output.
import MiniSearch from "minisearch";
import { termsOf } from "./facts/terms.ts";
import type { Entry } from "./message.ts";

export interface Hit {
  entry: Entry;
  /** One line around the best match. */
  excerpt: string;
}

interface Passage {
  id: number;
  entry: Entry;
  /** The query's terms that it holds, with repeats. */
  terms: string[];
  text: string;
  /** The offset of the match around which the most different terms lie. */
  at: number;
}

const MOST_TERMS = 24;
const MOST_MATCHES = 400;
const EXCERPT = 240;

/**
 * The entries that match best. Only the query's terms are indexed, found by one scan, so a search of a large
 * history builds no large index, and a term is found inside a longer name too.
 */
export function recall(history: Entry[], query: string, limit = 10): Hit[] {
  const phrase = query.trim().toLowerCase();
  const terms = queryTerms(phrase);
  if (!terms.length) return [];
  const pattern = new RegExp(terms.map(patternFor).join("|"), "gi");
  const passages = history.flatMap((entry, id) => passageOf(entry, id, pattern, terms) ?? []);
  const byId = new Map(passages.map((passage) => [passage.id, passage]));
  const index = new MiniSearch<Passage>({
    fields: ["terms"],
    stringifyField: (found: string[]) => found.join("\n"),
    tokenize: (found) => found.split("\n"),
  });
  index.addAll(passages);
  // Its length norm would count against holding more of the terms, so size is weighed in `prior` instead.
  const results = index.search(terms.join("\n"), { bm25: { k: 0.5, b: 0, d: 0.5 } });
  return results
    .flatMap(({ id, score }) => {
      const passage = byId.get(id);
      return passage ? [{ passage, score: score * prior(passage, phrase, terms) }] : [];
    })
    .sort((a, b) => b.score - a.score || b.passage.id - a.passage.id)
    .slice(0, limit)
    .map(({ passage }) => ({ entry: passage.entry, excerpt: excerptOf(passage) }));
}

/** Longest first, so that a whole path is matched before its parts. A query of signs alone is one term. */
function queryTerms(phrase: string): string[] {
  const whole = termsOf(phrase.slice(0, 2000));
  const parts = whole.flatMap((term) => term.split(/[./]/)).filter((part) => part.length > 2);
  const terms = [...new Set([...whole, ...parts])].slice(0, MOST_TERMS);
  return (terms.length || !phrase ? terms : [phrase.slice(0, 200)]).sort((a, b) => b.length - a.length);
}

function patternFor(term: string): string {
  const escaped = term.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return /^\w{1,3}$/.test(term) ? `\\b${escaped}\\b` : escaped;
}

/** Arguments as they were meant, not as JSON escapes them. */
function stringsIn(value: unknown): string {
  return typeof value === "object" && value ? Object.values(value).map(stringsIn).join("\n") : String(value ?? "");
}

function passageOf(entry: Entry, id: number, pattern: RegExp, wanted: string[]): Passage | undefined {
  const calls = (entry.toolCalls ?? []).map(({ name, args }) => `\n${name} ${stringsIn(args)}`);
  const text = entry.content + calls.join("");
  const matches: { term: string; at: number }[] = [];
  const counts = new Map<string, number>();
  pattern.lastIndex = 0;
  for (let found = pattern.exec(text); found; found = pattern.exec(text)) {
    const term = found[0].toLowerCase();
    const count = (counts.get(term) ?? 0) + 1;
    counts.set(term, count);
    if (count === 1 || matches.length < MOST_MATCHES) matches.push({ term, at: found.index });
    else if (counts.size === wanted.length) break;
    // Pairs of characters overlap.
    if (term.length === 2) pattern.lastIndex = found.index + 1;
  }
  if (!matches.length) return undefined;
  const terms = [...counts].flatMap(([term, count]) => [
    ...Array<string>(Math.min(count, 3) - 1).fill(term),
    ...wanted.filter((part) => part === term || (part.length > 2 && term.includes(part))),
  ]);
  return { id, entry, terms, text, at: densest(matches) };
}

function densest(matches: { term: string; at: number }[]): number {
  let best = { at: 0, size: 0 };
  matches.forEach(({ at }, index) => {
    const near = matches.slice(index, index + MOST_TERMS).filter((match) => match.at < at + EXCERPT * 0.7);
    const size = [...new Set(near.map(({ term }) => term))].join("").length;
    if (size > best.size) best = { at, size };
  });
  return best.at;
}

/** What was said comes before what a tool printed, an original before a summary of it, and close words before far. */
function prior({ entry, text, at }: Passage, phrase: string, terms: string[]): number {
  const around = text.slice(Math.max(0, at - EXCERPT), at + EXCERPT).toLowerCase();
  const closeness = terms.filter((term) => around.includes(term)).length / terms.length;
  const isSaid = entry.role === "assistant" && at < entry.content.length;
  const voice =
    entry.isSummary || entry.isPrefix ? 0.5 : entry.typed ? 2 : isSaid ? 1.7 : entry.toolCalls?.length ? 1.2 : 1;
  const isExact = around.replace(/\s+/g, " ").includes(phrase);
  return (voice * (1 + closeness) * (isExact ? 1.5 : 1)) / Math.log(200 + text.length);
}

function excerptOf({ text, at }: Passage): string {
  const start = Math.max(0, at - EXCERPT / 4);
  const line = text
    .slice(start, start + EXCERPT)
    .replace(/\p{Surrogate}/gu, "")
    .replace(/\s+/g, " ")
    .trim();
  return `${start ? "…" : ""}${line}${start + EXCERPT < text.length ? "…" : ""}`;
}
