// Searches every session of a workspace. There is no index: a file that cannot match is passed over unparsed.
import type { Agent, Scope } from "../../agents/agent.ts";
import { type Recognised, readPart, recognise } from "../../agents/open.ts";
import { withoutSearches } from "../../core/session/history-tools.ts";
import { type Hit, recall, splitQuery } from "../../core/session/recall.ts";
import { titleOf } from "../../core/session/transcript.ts";
import { storageOf } from "../../files/paths.ts";
import { findSessions, type Report } from "../watch/discovery.ts";
import { listWords, skimFile, type Word } from "./skim.ts";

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

/** Gives each session's hits as soon as they are found, newest session first. */
export async function* searchSessions(
  scope: Scope,
  query: string,
  { signal, report = () => {}, enough = ENOUGH_HITS }: SearchOptions = {},
): AsyncGenerator<SessionHits> {
  const words = listWords(splitQuery(query.trim().toLowerCase()));
  const near: { source: Recognised; modified: number; held: Word[] }[] = [];
  let count = 0;
  for (const { file, modified, unplaced } of await findSessions(scope, report)) {
    if (signal?.aborted || count >= enough) return;
    if (unplaced) continue;
    try {
      const source = await recognise(file);
      const { held, mayMatch } = holdsAllItsText(source)
        ? await skimFile(file, words)
        : { held: words, mayMatch: true };
      if (held.length) near.push({ source, modified, held });
      const found = mayMatch ? await searchSession(source, modified, query) : undefined;
      const hits = found?.hits.filter(({ isComplete }) => isComplete) ?? [];
      count += hits.length;
      if (found && hits.length) yield { ...found, hits };
    } catch (error) {
      report(error, file);
    }
  }
  if (count) return;
  // A word that few sessions hold says more than those that most do, such as the small words of a question.
  const countHolders = (word: Word) => near.filter(({ held }) => held.includes(word)).length;
  const rare = words.filter((word) => countHolders(word) && countHolders(word) <= near.length / 2);
  const wanted = rare.length ? rare : words;
  const countWanted = (held: Word[]) => held.filter((word) => wanted.includes(word)).length;
  const nearest = near
    .filter(({ held }) => countWanted(held))
    .sort((a, b) => countWanted(b.held) - countWanted(a.held));
  const shorter = rare.map(({ text }) => text).join(" ") || query;
  for (const { source, modified } of nearest.slice(0, NEAREST_SESSIONS)) {
    if (signal?.aborted) return;
    const found = await searchSession(source, modified, shorter).catch((error) => report(error, source.file));
    if (found?.hits.length) yield found;
  }
}

/** A folded plain log's originals are stored elsewhere, and a database holds many sessions. */
const holdsAllItsText = ({ agent, file }: Recognised): boolean => !agent.rewrites && storageOf(file) === file;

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
