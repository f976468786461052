// Finds the session that is calling the MCP server. Where nothing shows which it is, there is no answer.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { parse } from "node:path";
import type { Agent } from "../../agents/agent.ts";
import { agents } from "../../agents/index.ts";
import { InputError } from "../../core/errors.ts";
import { type Json, object, tryParse } from "../../core/json.ts";
import type { HistoryQuestion } from "../../core/session/history-tools.ts";
import { canonical, isWithin, statOf, storageOf } from "../../files/paths.ts";
import { sessionsHeldBy } from "../connect/presence.ts";
import { readHistory } from "./cache.ts";
import { findByIdStart, listSessions, readOpening } from "./workspace.ts";

/** What the server knows of the program that calls it. */
export interface Caller {
  /** The agent that the server was installed for. */
  agent?: string;
  /** The name that the program gave. */
  client?: string;
  meta: Json;
  pid: number;
  /** The server's folder, with links resolved. */
  folder: string;
}

export interface CallersSession {
  file: string;
  /** The caller is no agent that we know, so the session that the folder stands for is not its own. */
  isForeign?: boolean;
}

/** A call is stored moments before it is run, or before the person allows it. */
const RECENT_SESSIONS = 3;
const LONGEST_WAIT_MS = 10 * 60_000;

/** An id is looked up in every folder, which takes longer than an answer does. */
const filesById = new Map<string, string>();

export async function findCallersSession(caller: Caller, question: HistoryQuestion): Promise<CallersSession> {
  // What a companion or a hook has told comes first, since an id in the environment is stale once the agent moves on.
  const held = (await sessionsHeldBy(caller.pid)).filter((file) => existsSync(storageOf(file)));
  if (held.length === 1 && held[0]) return { file: held[0] };
  const agent = await identifyAgent(caller);
  const file = agent
    ? await findAgentsSession(agent, caller, question, held)
    : (await keepStartedIn(caller.folder, await listSessions(caller.folder), 1))[0];
  if (file) return { file, isForeign: !agent };
  throw new InputError(
    `No session was found that is known to be this one, and Foldcheck does not guess. The server runs in ${caller.folder}. Starting it as \`foldcheck mcp FILE\` names the session.`,
  );
}

async function identifyAgent({ agent: id, client = "" }: Caller): Promise<Agent | undefined> {
  for (const agent of agents) {
    if (id ? agent.id === id : (await agent.connector?.())?.client?.test(client)) return agent;
  }
  return undefined;
}

async function findAgentsSession(agent: Agent, { meta, folder }: Caller, question: HistoryQuestion, held: string[]) {
  // An agent may start its servers in another folder than the session's.
  const listAll = () => listSessions(parse(folder).root, [agent]);
  const id = (await agent.connector?.())?.callingSession?.(meta);
  if (id) {
    const known = filesById.get(id);
    const [file, other] = known && statOf(storageOf(known)) ? [known] : await findByIdStart(await listAll(), id);
    if (file && !other) filesById.set(id, file);
    return other ? undefined : file;
  }
  const all = held.length ? held : await listAll();
  const asking: string[] = [];
  for (const file of all.slice(0, RECENT_SESSIONS)) if (await isAsking(file, folder, question)) asking.push(file);
  const [only, other] = asking.length ? asking : await keepStartedIn(folder, all, 2);
  return other ? undefined : only;
}

/** Whether the session's newest reply holds this very call, with no result yet. An old one was abandoned. */
async function isAsking(file: string, folder: string, question: HistoryQuestion): Promise<boolean> {
  const { history = [], cwd = folder } = (await readHistory(file).catch(() => undefined)) ?? {};
  const isRecent = storageOf(file) !== file || Date.now() - (statOf(file)?.mtimeMs ?? 0) < LONGEST_WAIT_MS;
  const place = await canonical(cwd);
  const isRelated = isWithin(folder, place) || isWithin(place, folder) || isWithin(folder, await canonical(homedir()));
  if (!isRecent || !isRelated) return false;
  const step = history.slice(history.findLastIndex(({ role }) => role === "assistant"));
  const isSame = (given: Json) =>
    Object.entries(question).every(([name, value]) => String(given[name] ?? "") === String(value ?? ""));
  return !!step[0]?.toolCalls?.some(
    ({ id, name, args }) =>
      /(?:^|foldcheck.*)(?:recall|read)$/.test(name) &&
      isSame(object(typeof args === "string" ? tryParse(args) : args)) &&
      !step.some(({ toolCallId }) => toolCallId === id),
  );
}

/** The first `most` of the sessions that worked in this very folder. The home folder and those above it have none. */
async function keepStartedIn(folder: string, files: string[], most: number): Promise<string[]> {
  const kept: string[] = [];
  if (isWithin(folder, await canonical(homedir()))) return kept;
  for (const file of files) {
    if (kept.length === most) break;
    const opening = await readOpening(file);
    // A plain log names no folder, and belongs to the one that it lies in.
    if (opening && (await canonical(opening.cwd ?? parse(file).dir)) === folder) kept.push(file);
  }
  return kept;
}
