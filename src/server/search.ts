// "Search session history": the hits are sent session by session, as they are found.

import { explain } from "../core/explain-error.ts";
import { recall } from "../core/session/recall.ts";
import { titleOf } from "../core/session/transcript.ts";
import { type SessionHits, searchSessions } from "../engine/history.ts";
import { openSession } from "../engine/status.ts";
import type { Handlers, Host } from "./host.ts";
import { labelOf } from "./views/labels.ts";

export const searchHandlers = (host: Host): Handlers<"search"> => ({
  async search({ id, query, file }, token) {
    const stop = new AbortController();
    token.onCancellationRequested(() => stop.abort());
    const { workspaces, settings } = host.config;
    const report = (error: unknown, place: string) => host.log(explain(error, place));
    const scope = { workspaces, chatGlobs: settings.chatGlobs };
    const found = file ? [await searchOne(file, query)] : searchSessions(scope, query, { signal: stop.signal, report });
    for await (const { agent, hits, ...session } of found) {
      host.notify("hits", {
        id,
        ...session,
        agentName: agent.name,
        hits: hits.map(({ entry, excerpt, isFolded }) => ({
          entryId: entry.id,
          line: entry.line,
          label: labelOf(entry),
          excerpt,
          isFolded,
        })),
      });
    }
  },
});

const HITS_IN_ONE = 30;

async function searchOne(file: string, query: string): Promise<SessionHits> {
  const { agent, session } = await openSession(file);
  const present = new Set(session.context.map(({ id }) => id));
  const hits = recall(session.history, query, HITS_IN_ONE).map((hit) => ({
    ...hit,
    isFolded: !present.has(hit.entry.id),
  }));
  return {
    file,
    agent,
    title: session.title ?? titleOf(session.history),
    modified: session.history.at(-1)?.time ?? Date.now(),
    hits,
  };
}
