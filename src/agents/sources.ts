// A continued session's history is its source's followed by its own. Whatever comes from the source is masked.
import { basename } from "node:path";
import { InputError } from "../core/errors.ts";
import { prepareStrike } from "../core/facts/strike.ts";
import { layoutOf } from "../core/record/layout.ts";
import { lineReferences } from "../core/record/references.ts";
import { mapEntryText } from "../core/session/map-text.ts";
import type { Entry } from "../core/session/message.ts";
import { type Mark, readMark } from "../core/session/transcript.ts";
import { statOf, storageOf } from "../files/paths.ts";
import type { Fold, Session } from "./agent.ts";
import { type Continuation, findContinuation, linkOpening } from "./continuations.ts";

export interface SourceSession {
  /** What its entries have as `session`, and what a summary calls it. */
  name: string;
  id: string;
  file: string;
  isGone: boolean;
}

export interface Continues {
  /** The session's source, then that one's, and so on. */
  sources: SourceSession[];
  /** The person's edits to the opening, which later folds carry forward. */
  edits?: Mark;
}

export type JoinedSession = Session & { continues?: Continues };

/** Reads a source with its own sources, up to the offset `stop`. */
type ReadSource = (file: string, stop?: number) => Promise<JoinedSession>;

interface Inheritance extends Pick<Session, "history" | "partial"> {
  continues: Continues;
}

/** A name that is short enough to stand beside every line, and that no earlier source has. */
export function nameSource({ id, continues }: Pick<JoinedSession, "id" | "continues">): string {
  const whole = id.replace(/[^\w-]/g, "-");
  const short = /^[\da-f]{8}-/.test(whole) ? whole.slice(0, 8) : whole;
  const sources = continues?.sources ?? [];
  return sources.some(({ name }) => name === short) ? `${short}-${sources.length}` : short;
}

/** The id that an entry of the source `name` has in a session that continues it. */
const toSourceId = (name: string, id: string): string => `${name}/${id}`;

/** Makes a fold of a whole session the opening of a new one, in which its lines have to name that session. */
export async function toOpening({ summary, mark }: Fold, source: JoinedSession): Promise<string> {
  const label = ` of session ${nameSource(source)}`;
  const text = lineReferences(summary)
    .filter(({ session }) => !session)
    .reduceRight((rest, { end }) => rest.slice(0, end) + label + rest.slice(end), summary);
  await linkOpening(text, source, mark);
  return text;
}

/** Puts the source's history first. A session that continues none, or whose source is gone, keeps its own. */
export async function joinSource<Own extends Pick<Session, "file" | "history" | "compactions" | "partial">>(
  session: Own,
  read: ReadSource,
): Promise<Own & { continues?: Continues }> {
  const found = await findContinuation(session);
  if (!found) return session;
  const inherited = await inheritOnce(found.link, found.opening, read);
  const { history = [], partial = session.partial, continues = describeGone(found.link) } = inherited ?? {};
  const own = session.history.map((entry) => (partial && entry === found.opening ? removePins(entry) : entry));
  return {
    ...session,
    history: [...history, ...own],
    compactions: session.compactions.map((each) => ({ ...each, historyLength: each.historyLength + history.length })),
    partial,
    continues,
  };
}

function describeGone({ source: file, end }: Continuation): Continues {
  const id = end?.session ?? "";
  return { sources: [{ name: nameSource({ id: id || basename(file) }), id, file, isGone: true }] };
}

/** Where the opening stands in for originals, its pins must not: they were stored apart, and may have been removed. */
function removePins(opening: Entry): Entry {
  const { content } = opening;
  const { heading, items } = layoutOf(content).sections.find(({ name }) => name === "pin") ?? {};
  return heading
    ? { ...opening, content: content.slice(0, heading.start) + content.slice(items?.at(-1)?.end ?? heading.end) }
    : opening;
}

/** The part of a source that was continued never changes, and masking it is slow, so the newest is remembered. */
let newest: { key: string; inherited: Inheritance } | undefined;

async function inheritOnce(link: Continuation, opening: Entry, read: ReadSource): Promise<Inheritance | undefined> {
  const stats = statOf(storageOf(link.source));
  if (!stats) return undefined;
  const key = JSON.stringify([link, stats.ino]);
  if (newest?.key === key) return newest.inherited;
  const source = await readAsContinued(link, opening, read).catch((error) => {
    // Another file has taken its place. Any other trouble may pass, and must not cost a fold the originals.
    if (!(error instanceof InputError)) throw error;
  });
  if (!source) return undefined;
  newest = { key, inherited: await inherit(source, link) };
  return newest.inherited;
}

/** The source may have gone on since, or have been rewound. */
async function readAsContinued({ source: file, end }: Continuation, { time = Infinity }: Entry, read: ReadSource) {
  const upToEnd = (source: JoinedSession) => {
    const isEnd = (entry: Entry) => (end ? entry.id === end.entry : (entry.time ?? 0) <= time);
    const history = source.history.slice(0, source.history.findLastIndex(isEnd) + 1);
    return history.length && (!end || end.session === source.id) ? { ...source, history } : undefined;
  };
  return upToEnd(await read(file)) ?? (end && upToEnd(await read(file, end.bytes)));
}

async function inherit(source: JoinedSession, link: Continuation): Promise<Inheritance> {
  const { scanHistory } = await import("../core/secrets/mask-history.ts");
  const name = nameSource(source);
  const mark = readMark(link.mark) ?? source.compactions.findLast(({ undone, mark }) => !undone && mark)?.mark;
  const strike = prepareStrike([...(mark?.struck ?? []), ...(mark?.deleted ?? [])]);
  const { masker } = await scanHistory(source.history);
  // A passage was struck out either in the source, or in the masked opening.
  const clean = (text: string) => strike(masker.mask(strike(text)));
  const originals = source.history.filter(({ isPrefix }) => !isPrefix);
  const history = originals.map((entry) => ({
    ...mapEntryText(entry, clean),
    ...(!entry.session && { id: toSourceId(name, entry.id), session: name }),
  }));
  const own = new Set(originals.flatMap(({ id, session }) => (session ? [] : id)));
  const renamed = (ids: string[] = []) => ids.map((id) => (own.has(id) ? toSourceId(name, id) : id));
  // The struck passages are gone from the history, and a later fold's mark would write them into the new session.
  const edits = mark && {
    v: mark.v,
    id: mark.id,
    notes: mark.notes?.map(clean),
    supplied: mark.supplied?.map(clean),
    kept: renamed(mark.kept),
    dropped: renamed(mark.dropped),
  };
  const sources = [{ name, id: source.id, file: link.source, isGone: false }, ...(source.continues?.sources ?? [])];
  return { history, partial: source.partial, continues: { sources, edits } };
}
