import { basename, join } from "node:path";
import { isObject, object, text } from "../../core/json.ts";
import { foldersIn, isMissing, statOf } from "../../files/paths.ts";
import { hasLikelyWriter } from "../../files/processes.ts";
import { system } from "../../files/system/index.ts";
import type { Agent, Found, Identity, Limits, Scope } from "../agent.ts";
import { guessWindow, OPENAI_BASE_WINDOW } from "../catalogue.ts";
import { newestCwd, sessionsByCwd } from "../discovery.ts";
import { configuredLimits } from "./config.ts";
import { read } from "./read.ts";
import { route } from "./route.ts";
import { codexHome, homeOf, lastRecordTime, rolloutsOf, successorOf } from "./thread.ts";
import { SUMMARY_LEAD } from "./unwrap.ts";

/** Codex uses, and records, this share of a model's window. It compacts at 90% of the whole. */
const USABLE = 0.95;
const COMPACTS_AT = 0.9;
const LOCKS = "thread-writer-locks";

/** The root, and its folders by year, month and day. */
async function folders(): Promise<string[]> {
  const levels = [[join(codexHome(), "sessions")]];
  for (let depth = 0; depth < 3; depth++) levels.push((await Promise.all((levels[depth] ?? []).map(foldersIn))).flat());
  // Where appends to an open file go unreported, only its new lock tells that an old thread was resumed.
  return [...levels.flat(), ...(system.openFileWatch ? [join(codexHome(), LOCKS)] : [])];
}

const rolloutsByCwd = sessionsByCwd(
  ({ type, payload }) => {
    const { cwd, source } = object(payload);
    return type !== "session_meta" || (isObject(source) && "subagent" in source) ? null : text(cwd);
  },
  newestCwd(({ type, payload }) => type === "turn_context" && object(payload).cwd),
);

/** Leaves out a file that a revert has superseded. */
async function sessionIn(file: string, scope: Scope): Promise<Found[]> {
  const [found] = await rolloutsByCwd(file, scope);
  if (!found || (await successorOf(file))) return [];
  if (system.datesOpenFiles) return [found];
  // Codex keeps a rollout open, so here its time of change can stay that of its first record.
  return [{ ...found, modified: Math.max(found.modified, await lastRecordTime(file)) }];
}

async function sessionsAt(path: string, scope: Scope): Promise<Found[]> {
  if (!path.endsWith(".lock")) return sessionIn(path, scope);
  const files = await rolloutsOf(basename(path, ".lock"));
  return (await Promise.all(files.map((file) => sessionIn(file, scope)))).flat();
}

async function limits({ file, model, window }: Identity): Promise<Limits> {
  const { window: configured, compactsAt } = await configuredLimits(homeOf(file));
  const whole: Omit<Limits, "compactsAt"> = configured
    ? { window: configured, windowSource: "agent-settings" }
    : guessWindow(model, OPENAI_BASE_WINDOW, OPENAI_BASE_WINDOW);
  const ownLimit = compactsAt || Number.POSITIVE_INFINITY;
  return {
    window: window ?? Math.round(whole.window * USABLE),
    windowSource: window ? "session" : whole.windowSource,
    compactsAt: (size) => Math.min(ownLimit, Math.round((size / USABLE) * COMPACTS_AT)),
  };
}

/** An open thread has a locked file. Codex leaves that file behind, unlocked, when it crashes or is busy. */
async function live({ file, id, cwd }: Identity): Promise<boolean | null> {
  const folder = join(homeOf(file), LOCKS);
  const lock = join(folder, `${id}.lock`);
  if (!isMissing(lock)) return system.isLocked(lock);
  if (statOf(folder)) return false;
  // Older versions take no lock.
  return (!!cwd && (await hasLikelyWriter(file, cwd, /^\S*\bcodex( |$)/))) || null;
}

export const codex: Agent = {
  id: "codex",
  name: "Codex",
  usualPrefix: 7000,
  folders,
  sessionsAt,
  recognises: ({ records }) => records.some(({ type, payload }) => type === "session_meta" && isObject(payload)),
  read,
  connector: async () => (await import("./connect.ts")).connector,
  limits,
  live,
  route,
  create: async (start) => (await import("./create.ts")).create(codexHome(), start),
  resume: ({ id }) => ["codex", "resume", id],
  unwrap: (summary) => summary.replace(SUMMARY_LEAD, ""),
};
