// Which sessions are open in a running agent, and which of those have a companion.
import { stat } from "node:fs/promises";
import { dirname } from "node:path";
import * as v from "valibot";
import type { Agent, Identity } from "../../agents/agent.ts";
import { canonical, isWithin } from "../../files/paths.ts";
import { identifyProcess, isRunning, startOf } from "../../files/processes.ts";
import { Store } from "../../files/store.ts";
import { findHooked, hookedSessions, runningHolders } from "./hooked-sessions.ts";

const LAST_WRITE_MS = 5000;

const AnnouncementSchema = v.object({
  file: v.string(),
  pid: v.number(),
  start: v.optional(v.string()),
  /** The model's exact window. */
  window: v.optional(v.number()),
  /** The program without which the companion can do nothing, not even withdraw. */
  helper: v.optional(v.string()),
});
type Announcement = v.InferOutput<typeof AnnouncementSchema>;

export const announcements = new Store("companions", AnnouncementSchema);

export async function findCompanion(file: string): Promise<Announcement | undefined> {
  const announcement = await announcements.get(file).catch(() => undefined);
  return announcement && (await isRunning(announcement.pid, announcement.start)) ? announcement : undefined;
}

/** A VS Code window announces the folder of its chats. It takes their jobs, but checks no compaction of theirs. */
export const findWindow = (file: string): Promise<Announcement | undefined> => findCompanion(dirname(file));

/** Also clears away what ended processes left behind. */
export async function announce(file: string, pid: number, window?: number, helper?: string): Promise<void> {
  const known = await findCompanion(file);
  if (known?.pid === pid && known.window === window && known.helper === helper) return;
  await announcements.put(file, { ...(await identifyProcess(pid)), file, window, helper });
  for (const other of await announcements.all()) {
    if (!(await findCompanion(other.file))) await announcements.remove(other.file);
  }
}

export async function withdraw(file: string, pid: number): Promise<void> {
  if ((await findCompanion(file))?.pid === pid) await announcements.remove(file);
}

/** For the companions whose helper is in a folder that is about to be removed. */
export async function withdrawAllIn(folder: string): Promise<void> {
  const place = await canonical(folder);
  for (const { file, helper } of await announcements.all()) {
    if (helper && isWithin(place, helper)) await announcements.remove(file);
  }
}

export async function isLive(agent: Agent, session: Identity): Promise<boolean | null> {
  if (await (agent.inEditor ? findWindow : findCompanion)(session.file)) return true;
  const { holders, closed } = (await findHooked(session.file)) ?? {};
  if ((await runningHolders({ holders })).length) return true;
  const live = await agent.live(session);
  if (live !== null || !closed) return live ?? (holders ? false : null);
  // A write long after the session closed comes from a process that runs no hooks.
  const modified = await stat(session.file).then(
    ({ mtimeMs }) => mtimeMs,
    () => 0,
  );
  return modified > closed + LAST_WRITE_MS ? null : false;
}

/** The sessions that a process holds, as far as companions and hooks have told. */
export async function sessionsHeldBy(pid: number): Promise<string[]> {
  const hooked = (await hookedSessions.all()).flatMap(({ file, holders = [] }) =>
    holders.map((holder) => ({ file, ...holder })),
  );
  const start = await startOf(pid);
  const all = [...(await announcements.all()), ...hooked];
  return all.filter((held) => held.pid === pid && held.start === start).map(({ file }) => file);
}
