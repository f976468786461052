// Keeps the histories that were last asked about, and after that reads only what was appended to them.
import type { Stats } from "node:fs";
import pLimit from "p-limit";
import type { Agent } from "../../agents/agent.ts";
import { joinSources, type Opened, type Recognised, readPart, recognise } from "../../agents/open.ts";
import type { JoinedSession } from "../../agents/sources.ts";
import type { Entry } from "../../core/session/message.ts";
import { withFile } from "../../files/open-file.ts";
import { storageOf } from "../../files/paths.ts";

/** All that the history tools need of a session. */
export interface History extends Pick<JoinedSession, "file" | "id" | "cwd" | "title" | "history" | "continues"> {
  agent: Agent;
}

interface Cached {
  value: History;
  stats: Stats;
  /** The offset at which each line starts, as far as the file was read. */
  lineStarts: number[];
}

const MOST_SESSIONS = 3;
const CHUNK_BYTES = 2 ** 20;

const cache = new Map<string, Cached>();
/** Calls that arrive together wait for one read. */
const inTurn = pLimit(1);

export function toHistory({ agent, session }: Opened): History {
  const { file, id, cwd, title, history, continues } = session;
  return { agent, file, id, cwd, title, history, continues };
}

export const readHistory = (file: string): Promise<History> =>
  inTurn(async () => {
    const source = await recognise(file);
    const known = cache.get(file);
    cache.delete(file);
    const cached = (known && (await update(known, source))) ?? (await readWhole(source));
    cache.set(file, cached);
    for (const old of [...cache.keys()].slice(0, -MOST_SESSIONS)) cache.delete(old);
    return cached.value;
  });

async function readWhole(source: Recognised): Promise<Cached> {
  const opened = await joinSources(await readPart(source, 0));
  const lineStarts = [0];
  if (isLog(source)) await indexLines(source.file, lineStarts, opened.session.span.end);
  return { value: toHistory(opened), stats: source.stats, lineStarts };
}

/** Whether messages are appended to the file itself, one record to a line. */
const isLog = ({ agent, file }: Recognised): boolean =>
  !agent.rewrites && !agent.numbersMessages && !agent.inEditor && storageOf(file) === file;

/** `undefined` if the file has to be read again. */
async function update(known: Cached, source: Recognised): Promise<Cached | undefined> {
  const [before, now] = [known.stats, source.stats];
  // A database changes in a file beside it.
  if (before.ino !== now.ino || source.agent.id !== known.value.agent.id || storageOf(source.file) !== source.file)
    return undefined;
  if (before.size === now.size && before.mtimeMs === now.mtimeMs) return known;
  if (!isLog(source) || now.size <= before.size) return undefined;

  // The newest reply is read again, since it may have grown. That also shows that the new records go on from it.
  const { history } = known.value;
  const anchor = history.findLast(({ role, session }) => role === "assistant" && !session);
  const start = anchor && known.lineStarts[anchor.line - 1];
  if (!anchor || !start) return undefined;
  const { session } = await readPart(source, start);
  // A reader warns of a record whose parent it has not seen, which here means a rewind.
  if (session.span.start !== start || session.stretches.length > 1 || session.warnings?.length) return undefined;
  const fresh = session.history.map((entry) => ({ ...entry, line: entry.line + anchor.line - 1 }));
  const from = history.findIndex(({ line, session }) => !session && line >= anchor.line);
  if (!history.slice(from).every((entry, index) => isSameMessage(entry, fresh[index]))) return undefined;
  await indexLines(source.file, known.lineStarts, session.span.end);
  return { ...known, stats: now, value: { ...known.value, history: [...history.slice(0, from), ...fresh] } };
}

const isSameMessage = (old: Entry, fresh?: Entry): boolean =>
  old.line === fresh?.line && old.role === fresh.role && fresh.content.startsWith(old.content);

/** Adds the starts of the lines up to the offset `end`. */
function indexLines(file: string, starts: number[], end: number): Promise<void> {
  return withFile(file, ({ read }) => {
    const first = starts.at(-1) ?? 0;
    for (let offset = first; offset < end; offset += CHUNK_BYTES) {
      const bytes = read(offset, Math.min(CHUNK_BYTES, end - offset));
      for (let at = bytes.indexOf(10); at >= 0; at = bytes.indexOf(10, at + 1)) starts.push(offset + at + 1);
    }
  });
}
