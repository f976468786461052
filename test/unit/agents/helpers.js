import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { openSession } from "../../../src/agents/open.ts";
import { compactionInForce } from "../../../src/core/session/transcript.ts";
import { findSessions } from "../../../src/engine/watch/discovery.ts";
import { makeScratch } from "../../support/scratch.js";

/** Gives each test a scratch of its own, whose environment is this process's while the test runs. */
export function useScratch() {
  const place = {};
  let scratch;
  let saved;
  const setEnvironment = (values) => {
    for (const name of Object.keys(process.env)) delete process.env[name];
    Object.assign(process.env, values);
  };
  beforeEach(() => {
    scratch = makeScratch();
    saved = { ...process.env };
    setEnvironment(scratch.env);
    Object.assign(place, { scratch, home: scratch.home, workspace: scratch.workspace });
  });
  afterEach(() => {
    setEnvironment(saved);
    scratch.remove();
  });
  return place;
}

export const read = async ({ file }, start) => (await openSession(file, start)).session;

export async function limitsOf({ file }) {
  const { agent, session } = await openSession(file);
  const { window, windowSource, compactsAt } = await agent.limits(session);
  return [window, windowSource, compactsAt(window)];
}

export async function liveOf({ file }) {
  const { agent, session } = await openSession(file);
  return agent.live(session);
}

export async function found(workspace) {
  const scope = { workspaces: [workspace], chatGlobs: ["**/*.session.json", "**/*.session.jsonl"] };
  return (await findSessions(scope, assert.ifError)).map(({ file }) => file).sort();
}

export const wrapped = (prose) => `<previous-context-summary>\n${prose}\n</previous-context-summary>`;
export const linesOf = ({ append }) => append.map((record) => `${JSON.stringify(record)}\n`).join("");
export const conversation = (entries) => entries.filter((entry) => !entry.isSummary && !entry.isPrefix);
export const typed = ({ history }) => history.flatMap((entry) => entry.typed ?? []);

/** What must be the same of a message wherever it is stored. */
export const essence = (entries) =>
  entries.map(({ id, role, content, typed, toolCalls = [], toolCallId }) => ({
    id,
    role,
    content,
    typed,
    toolCalls,
    toolCallId,
  }));

export async function apply({ file }, change) {
  if (change.sideFile) {
    writeFileSync(change.sideFile, change.text);
    return (await read({ file })).rememberCompactions();
  }
  if (change.replace !== undefined) return writeFileSync(file, change.replace);
  appendFileSync(file, `${readFileSync(file).at(-1) === 10 ? "" : "\n"}${linesOf(change)}`);
}

/** The index in the context of the first message that starts with this text. */
export const indexOf = ({ context }, start) => context.findIndex(({ content }) => content.startsWith(start));

/** The change that folds up to the message that starts with `at`, or everything. */
export function buildFold(session, at, summary = wrapped(`All before ${at}.`)) {
  const cut = at ? indexOf(session, at) : session.context.length;
  assert.ok(cut > 0, `no message starts with ${at}`);
  return session.fold({ cut, summary, mark: { v: 1, id: randomUUID(), tokens: 7000 }, tokensBefore: 30_000 });
}

export function undoOf(session) {
  const compaction = compactionInForce(session);
  return session.undo(compaction, { v: 1, id: randomUUID(), undoes: compaction.id, tokens: 30_000 });
}

/** Folds the file, and gives the session as it then reads. */
export async function fold(built, at, summary) {
  await apply(built, await buildFold(await read(built), at, summary));
  return read(built);
}

export async function undo(built) {
  await apply(built, await undoOf(await read(built)));
  return read(built);
}
