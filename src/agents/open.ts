import { type Stats, statSync } from "node:fs";
import { InputError } from "../core/errors.ts";
import { makeEntry } from "../core/session/message.ts";
import { storageOf } from "../files/paths.ts";
import { type Head, readHead } from "../files/records.ts";
import type { Agent } from "./agent.ts";
import { agents } from "./index.ts";
import { type JoinedSession, joinSource } from "./sources.ts";

const MARK_VERSION = 1;

export interface Opened {
  agent: Agent;
  session: JoinedSession;
}

/** A file whose agent is known. Several parts of it can be read with one read of its head. */
export interface Recognised {
  agent: Agent;
  file: string;
  head: Head;
  /** From before anything was read. */
  stats: Stats;
}

/**
 * Reads a session of any agent, recognised by its content. `start` and `stop` are as in `Source`. Without them, a
 * continued session's history starts with that of its source.
 */
export async function openSession(file: string, start = 0, stop?: number): Promise<Opened> {
  const opened = await readPart(await recognise(file), start, stop);
  return start || stop !== undefined ? opened : joinSources(opened);
}

/** For a session that was read in another way. `later` are the sessions that continue it. */
export async function joinSources<Own extends Opened>(opened: Own, later: string[] = []): Promise<Own> {
  return { ...opened, session: await joinSource(opened.session, readSourceOf([...later, opened.session.file])) };
}

/** The history of a session that has no file yet, and whose only message is this opening. */
export function joinOpening(opening: string) {
  const history = [makeEntry({ id: "opening", line: 1, role: "user", content: opening })];
  return joinSource({ file: "", history, compactions: [], partial: true }, readSourceOf([]));
}

const readSourceOf =
  (chain: string[]) =>
  async (file: string, stop?: number): Promise<JoinedSession> => {
    if (chain.includes(file)) throw new InputError(`${file} cannot continue itself.`);
    return (await joinSources(await readPart(await recognise(file), 0, stop), chain)).session;
  };

export async function recognise(file: string): Promise<Recognised> {
  const storage = storageOf(file);
  const stats = statSync(storage);
  if (!stats.isFile()) throw new InputError(`${storage} is not a file.`);
  const head = await readHead(storage);
  const agent = agents.find((candidate) => candidate.recognises(head, storage));
  if (!agent) throw new InputError(`${file} is not a session: ${whyUnknown(head)}.`);
  return { agent, file, head, stats };
}

export async function readPart({ agent, file, head }: Recognised, start: number, stop?: number): Promise<Opened> {
  const session = await agent.read({ file, head, start, stop });
  session.readOnly ??= session.unknownShape;
  const newer = session.stretches.find(({ mark }) => mark && mark.v > MARK_VERSION)?.mark;
  if (newer)
    session.readOnly = `This session has a record of format version ${newer.v}, which needs a newer Foldcheck.`;
  return { agent, session };
}

function whyUnknown({ text: start, broken }: Head): string {
  if (!start.trim()) return "it is empty";
  if (start.includes("\0")) return "it is binary or UTF-16, and sessions are UTF-8 text";
  if (!/^\s*[[{]/.test(start)) return "it is not JSON or JSON Lines";
  if (broken === 1) return "its first line, which would say whose it is, is damaged";
  return `its records are in none of these formats: ${agents.map(({ name }) => name).join(", ")}`;
}
