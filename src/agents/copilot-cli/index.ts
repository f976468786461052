import { basename, dirname } from "node:path";
import { isObject, type Json, object, text } from "../../core/json.ts";
import { filesIn, foldersIn } from "../../files/paths.ts";
import { isRunning } from "../../files/processes.ts";
import type { Agent, Identity, Limits } from "../agent.ts";
import { guessCopilotWindow } from "../catalogue.ts";
import { sessionsByCwd } from "../discovery.ts";
import { EVENTS_FILE, sessionsFolder } from "./home.ts";
import { read } from "./read.ts";

const THRESHOLD = 0.8;
/** It asks for a summary in these sections. */
const SECTION_TAGS = /<\/?(overview|history|work_done|technical_details|important_files|next_steps|checkpoint_title)>/g;

/** Copilot Chat's transcripts pass too. They are opened as read-only, so that they are never taken for plain logs. */
const isOwnRecord = (record: Json): boolean =>
  "parentId" in record &&
  isObject(record.data) &&
  /^(session\.start|(user|assistant)\.message)$/.test(text(record.type));

const sessionsIn = sessionsByCwd(({ data }) => text(object(object(data).context).cwd));

async function limits({ model, window }: Identity): Promise<Limits> {
  const compactsAt = (size: number) => Math.round(size * THRESHOLD);
  return { ...(window ? { window, windowSource: "session" } : guessCopilotWindow(model)), compactsAt };
}

/** Each process that holds the session has `inuse.<pid>.lock` in its folder. A crash leaves that behind. */
async function live({ file }: Identity): Promise<boolean> {
  const pids = (await filesIn(dirname(file))).flatMap((path) => /^inuse\.(\d+)\.lock$/.exec(basename(path))?.[1] ?? []);
  return (await Promise.all(pids.map((pid) => isRunning(Number(pid))))).includes(true);
}

export const copilotCli: Agent = {
  id: "copilot-cli",
  name: "Copilot CLI",
  usualPrefix: 10_400,
  folders: async () => [sessionsFolder(), ...(await foldersIn(sessionsFolder()))],
  sessionsAt: async (path, scope) => (basename(path) === EVENTS_FILE ? sessionsIn(path, scope) : []),
  recognises: ({ records }) => records.some(isOwnRecord),
  read,
  create: async (start) => (await import("./create.ts")).create(start),
  connector: async () => (await import("./connect.ts")).connector,
  limits,
  live,
  route: { reloadCommands: ({ id }) => ["/clear", `/resume ${id}`] },
  resume: ({ id }) => ["copilot", "--resume", id],
  unwrap: (summary) => (summary.trimStart().startsWith("<overview>") ? summary.replace(SECTION_TAGS, "") : summary),
};
