// Searches every session of a workspace. There is no index: a file that cannot match is passed over unparsed.
import { createReadStream } from "node:fs";
import type { Agent, Scope } from "../../agents/agent.ts";
import { type Recognised, readPart, recognise } from "../../agents/open.ts";
import { withoutSearches } from "../../core/session/history-tools.ts";
import { type Hit, recall, splitQuery } from "../../core/session/recall.ts";
import { titleOf } from "../../core/session/transcript.ts";
import { storageOf } from "../../files/paths.ts";
import { findSessions, type Report } from "../watch/discovery.ts";

export interface SessionHits {
  file: string;
  agent: Agent;
  title?: string;
  modified: number;
  /** Best first. */
  hits: (Hit & { isFolded: boolean })[];
}

export interface SearchOptions {
  signal?: AbortSignal;
  /** Told of each session that could not be read. */
  report?: Report;
  /** The search ends after the session that brings the hits to this many. */
  enough?: number;
}

const HITS_PER_SESSION = 10;
const ENOUGH_HITS = 100;
/** Where no message holds every word, this many sessions are searched for messages that hold some. */
const NEAREST_SESSIONS = 5;
const CHUNK_BYTES = 2 ** 20;

/** Gives each session's hits as soon as they are found, newest session first. */
export async function* searchSessions(
  scope: Scope,
  query: string,
  { signal, report = () => {}, enough = ENOUGH_HITS }: SearchOptions = {},
): AsyncGenerator<SessionHits> {
  // A file may store any other character as an escape.
  const words = [...new Set(splitQuery(query.trim().toLowerCase()).flatMap((term) => term.match(/\w{2,}/g) ?? []))];
  const near: { source: Recognised; modified: number; held: number }[] = [];
  let count = 0;
  for (const { file, modified, unplaced } of await findSessions(scope, report)) {
    if (signal?.aborted || count >= enough) return;
    if (unplaced) continue;
    try {
      const source = await recognise(file);
      const { held, mayMatch } = holdsAllItsText(source)
        ? await skim(file, words)
        : { held: words.length, mayMatch: true };
      if (held) near.push({ source, modified, held });
      const found = mayMatch ? await searchSession(source, modified, query) : undefined;
      const hits = found?.hits.filter(({ isComplete }) => isComplete) ?? [];
      count += hits.length;
      if (found && hits.length) yield { ...found, hits };
    } catch (error) {
      report(error, file);
    }
  }
  if (count) return;
  for (const { source, modified } of near.sort((a, b) => b.held - a.held).slice(0, NEAREST_SESSIONS)) {
    if (signal?.aborted) return;
    const found = await searchSession(source, modified, query).catch((error) => report(error, source.file));
    if (found?.hits.length) yield found;
  }
}

/** A folded plain log's originals are stored elsewhere, and a database holds many sessions. */
const holdsAllItsText = ({ agent, file }: Recognised): boolean => !agent.rewrites && storageOf(file) === file;

/** How many of the words the file's bytes hold, in either case, and whether one line holds them all. */
async function skim(file: string, words: string[]): Promise<{ held: number; mayMatch: boolean }> {
  const patterns = words.toSorted((a, b) => b.length - a.length).map((word) => new RegExp(word, "i"));
  const seen = new Set<RegExp>();
  for await (const text of readLinesInChunks(file)) {
    const unseen = patterns.filter((pattern) => !seen.has(pattern));
    for (const pattern of unseen) if (pattern.test(text)) seen.add(pattern);
    if (seen.size < patterns.length) continue;
    const holdsAll = (part: string) => patterns.every((pattern) => pattern.test(part));
    if (holdsAll(text) && text.split("\n").some(holdsAll)) return { held: seen.size, mayMatch: true };
  }
  return { held: seen.size, mayMatch: false };
}

/** Each chunk ends with a line, and has one character for each byte. */
async function* readLinesInChunks(file: string): AsyncGenerator<string> {
  let rest = "";
  for await (const chunk of createReadStream(file, { encoding: "latin1", highWaterMark: CHUNK_BYTES })) {
    const [first, last] = [chunk.indexOf("\n"), chunk.lastIndexOf("\n")];
    if (first >= 0) yield* [rest + chunk.slice(0, first), chunk.slice(first, last)];
    rest = first < 0 ? rest + chunk : chunk.slice(last);
  }
  yield rest;
}

/** A continued session's source is searched as the session that it is, so it is not joined here. */
async function searchSession(source: Recognised, modified: number, query: string): Promise<SessionHits> {
  const { agent, session } = await readPart(source, 0);
  const inContext = new Set(session.context.map(({ id }) => id));
  // Every session of a project holds the same instructions.
  const history = withoutSearches(session.history).filter(({ isPrefix, kind }) => !isPrefix && kind !== "resent");
  const hits = recall(history, query, HITS_PER_SESSION).map((hit) => ({
    ...hit,
    isFolded: !inContext.has(hit.entry.id),
  }));
  return { file: source.file, agent, title: session.title ?? titleOf(session.history), modified, hits };
}
