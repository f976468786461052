import { join } from "node:path";
import { count, isObject, type Json, object, text } from "../../core/json.ts";
import { foldersIn } from "../../files/paths.ts";
import { isRunning } from "../../files/processes.ts";
import type { Agent, Identity } from "../agent.ts";
import { readAnnouncements } from "../announcements.ts";
import { sessionsByCwd } from "../discovery.ts";
import { configFolder } from "./home.ts";
import { limits } from "./limits.ts";
import { read } from "./read.ts";
import { unwrap } from "./unwrap.ts";

const BOOKKEEPING = /^(summary|file-history-snapshot|queue-operation|last-prompt|permission-mode|ai-title|mode)$/;

function isOwnRecord(record: Json): boolean {
  if (!("parentUuid" in record)) return BOOKKEEPING.test(text(record.type)) && !("parentId" in record);
  return "isSidechain" in record || (isObject(record.message) && "content" in record.message);
}

/** Each process announces its session in `sessions/<pid>.json`, and leaves the file behind if it is killed. */
async function live({ file, id }: Identity): Promise<boolean | null> {
  const notes = await readAnnouncements(configFolder(), file, 2);
  for (const note of notes ?? []) {
    if (note.sessionId === id && (await isRunning(count(note.pid), String(note.procStart ?? "")))) return true;
  }
  // Old versions announce nothing.
  return notes ? false : null;
}

export const claudeCode: Agent = {
  id: "claude-code",
  name: "Claude Code",
  usualPrefix: 26_000,
  async folders() {
    const root = join(configFolder(), "projects");
    return [root, ...(await foldersIn(root))];
  },
  sessionsAt: sessionsByCwd((record) => (record.isSidechain === true ? null : text(record.cwd))),
  naming: {
    marker: 'Title"',
    pick: (record) => (record.type === "custom-title" ? text(record.customTitle) : undefined),
    otherwise: (record) => (record.type === "ai-title" && text(record.aiTitle)) || undefined,
    // Searching all of a huge session would take longer than the rest of the gauge's work.
    reach: 32 * 2 ** 20,
  },
  recognises: ({ records }) => records.some(isOwnRecord) && !records.some((r) => "parts" in object(r.message)),
  read,
  connector: async () => (await import("./connect.ts")).connector,
  limits,
  live,
  create: async (start) => (await import("./create.ts")).create(configFolder(), start),
  resume: ({ id }) => ["claude", "--resume", id],
  unwrap,
};
