// Searches a session's whole history: what was said, and the tools' arguments and output.

import MiniSearch from "minisearch";
import { wholeWordsOf } from "../text/words.ts";
import type { Entry } from "./message.ts";
import { joinText } from "./stored.ts";
import { editOf } from "./tool-use.ts";

export interface Hit {
  entry: Entry;
  /** One line around the best match. */
  excerpt: string;
  score: number;
  /** Whether it holds every word of the query. */
  isComplete: boolean;
}

interface SearchedEntry {
  id: number;
  entry: Entry;
  /** The query's terms that it holds, with repeats. */
  terms: string[];
  text: string;
  /** The offset of the match around which the most different terms lie. */
  at: number;
  voice: Voice;
}

interface Ranked {
  passage: SearchedEntry;
  score: number;
}

/** What was said or changed comes before what a tool printed, and an original before a summary of it. */
const VOICES = { person: 2, change: 2, answer: 1.8, aside: 1.5, call: 1.2, output: 1, copy: 0.5 };
type Voice = keyof typeof VOICES;
const FIRST = 1.5;
const FURTHER = 0.85;
const PARTIAL = 0.5;

const MOST_TERMS = 24;
const MOST_MATCHES = 400;
const EXCERPT = 240;

/**
 * The entries that match best. Only the query's terms are indexed, found by one scan, so a search of a large
 * history builds no large index, and a term is found inside a longer name too.
 */
export function recall(history: Entry[], query: string, limit = 10): Hit[] {
  const phrase = query.trim().toLowerCase();
  const terms = splitQuery(phrase);
  if (!terms.length) return [];
  const pattern = new RegExp(terms.map(toPattern).join("|"), "gi");
  const passages = history.flatMap((entry, id) => matchEntry(entry, id, pattern, terms) ?? []);
  const byId = new Map(passages.map((passage) => [passage.id, passage]));
  const index = new MiniSearch<SearchedEntry>({
    fields: ["terms"],
    stringifyField: (found: string[]) => found.join("\n"),
    tokenize: (found) => found.split("\n"),
  });
  index.addAll(passages);
  // Its length norm would count against holding more of the terms, so size is weighed in `weigh` instead.
  const results = index.search(terms.join("\n"), { bm25: { k: 0.5, b: 0, d: 0.5 } });
  const ranked = results
    .flatMap(({ id, score }) => {
      const passage = byId.get(id);
      return passage ? [{ passage, score: score * weigh(passage, phrase, terms) }] : [];
    })
    .sort((a, b) => a.passage.id - b.passage.id);
  return diversify(ranked, terms)
    .slice(0, limit)
    .map(({ passage, score }) => ({
      entry: passage.entry,
      excerpt: makeExcerpt(passage),
      score,
      isComplete: terms.every((term) => passage.terms.includes(term)),
    }));
}

/**
 * Best first. A name that comes up a hundred times is told by where it began in each voice, so a voice's first
 * full match gains, and each further hit in one voice counts for less.
 */
function diversify(inOrder: Ranked[], terms: string[]): Ranked[] {
  const begun = new Set<Voice>();
  for (const hit of inOrder) {
    const { voice, terms: held } = hit.passage;
    if (!terms.every((term) => held.includes(term))) hit.score *= PARTIAL;
    else if (!begun.has(voice)) {
      begun.add(voice);
      hit.score *= FIRST;
    }
  }
  const best = (a: Ranked, b: Ranked) => b.score - a.score || b.passage.id - a.passage.id;
  const counts = new Map<Voice, number>();
  for (const hit of inOrder.sort(best)) {
    const earlier = counts.get(hit.passage.voice) ?? 0;
    counts.set(hit.passage.voice, earlier + 1);
    hit.score *= FURTHER ** Math.min(earlier, 4);
  }
  return inOrder.sort(best);
}

/** Longest first, so that a whole path is matched before its parts. A query of signs alone is one term. */
export function splitQuery(phrase: string): string[] {
  const whole = wholeWordsOf(phrase.slice(0, 2000));
  const parts = whole.flatMap((term) => term.split(/[./]/)).filter((part) => part.length > 2);
  const joined = phrase.slice(0, 2000).match(/\w+(?:[-+:@./]{1,3}\w+)+/g) ?? [];
  const terms = [...new Set([...joined, ...whole, ...parts])].slice(0, MOST_TERMS);
  return (terms.length || !phrase ? terms : [phrase.slice(0, 200)]).sort((a, b) => b.length - a.length);
}

function toPattern(term: string): string {
  const escaped = term.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return /^\w{1,3}$/.test(term) ? `\\b${escaped}\\b` : escaped;
}

/** Arguments as they were meant, not as JSON escapes them. */
function joinStrings(value: unknown): string {
  return typeof value === "object" && value ? Object.values(value).map(joinStrings).join("\n") : String(value ?? "");
}

function matchEntry(entry: Entry, id: number, pattern: RegExp, wanted: string[]): SearchedEntry | undefined {
  const calls = (entry.toolCalls ?? []).map(({ name, args }) => `\n${name} ${joinStrings(args)}`);
  const text = joinText(entry) + calls.join("");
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
  const at = findDensest(matches);
  return { id, entry, terms, text, at, voice: classifyVoice(entry, at, wanted) };
}

function classifyVoice(entry: Entry, at: number, wanted: string[]): Voice {
  if (entry.isSummary || entry.isPrefix) return "copy";
  if (entry.typed) return "person";
  if (entry.role !== "assistant") return "output";
  const changed = (entry.toolCalls ?? []).flatMap(
    (call) => (entry.tools && editOf(entry.tools.action(call))?.changes) ?? [],
  );
  if (changed.some(({ path }) => wanted.every((term) => path.toLowerCase().includes(term)))) return "change";
  if (!entry.toolCalls?.length) return "answer";
  return at < entry.content.length ? "aside" : "call";
}

function findDensest(matches: { term: string; at: number }[]): number {
  let best = { at: 0, size: 0 };
  matches.forEach(({ at }, index) => {
    const near = matches.slice(index, index + MOST_TERMS).filter((match) => match.at < at + EXCERPT * 0.7);
    const size = [...new Set(near.map(({ term }) => term))].join("").length;
    if (size > best.size) best = { at, size };
  });
  return best.at;
}

/** Close words come before far ones, and a short message before a long one. A change is as long as its file. */
function weigh({ voice, text, at }: SearchedEntry, phrase: string, terms: string[]): number {
  const around = text.slice(Math.max(0, at - EXCERPT), at + EXCERPT).toLowerCase();
  const closeness = terms.filter((term) => around.includes(term)).length / terms.length;
  const isExact = around.replace(/\s+/g, " ").includes(phrase);
  return (
    (VOICES[voice] * (1 + closeness) * (isExact ? 1.5 : 1)) /
    Math.log(200 + (voice === "change" ? EXCERPT : text.length))
  );
}

function makeExcerpt({ text, at }: SearchedEntry): string {
  const earliest = Math.max(0, at - EXCERPT / 4);
  const start = earliest && earliest + text.slice(earliest, at).search(/\s/) + 1;
  const line = text
    .slice(start, start + EXCERPT)
    .replace(/\p{Surrogate}/gu, "")
    .replace(/\s+/g, " ")
    .trim();
  return `${start ? "…" : ""}${line}${start + EXCERPT < text.length ? "…" : ""}`;
}
