import { join } from "node:path";
import { count, type Json, object, text } from "../../core/json.ts";
import { readCommentedSettings, readSettings } from "../../files/documents.ts";
import { folderFrom, foldersIn } from "../../files/paths.ts";
import { hasLikelyWriter, isRunning } from "../../files/processes.ts";
import type { Agent, Identity, Limits } from "../agent.ts";
import { readAnnouncements } from "../announcements.ts";
import { guessWindow } from "../catalogue.ts";
import { sessionsByCwd } from "../discovery.ts";
import { withoutSnapshotTags } from "../snapshot.ts";
import { qwenHome } from "./home.ts";
import { read } from "./read.ts";

const runtimeFolder = (): string => (process.env.QWEN_RUNTIME_DIR ? folderFrom("QWEN_RUNTIME_DIR") : qwenHome());

const DEFAULT_WINDOW = 200_000;
const DEFAULT_THRESHOLD = 0.85;
const RESERVE = 33_000;
const UNANNOUNCED = /(^|[\\/])qwen(-code[\\/]\S+\.js)? (.* )?(-p|--prompt|--acp|--experimental-acp)\b/;
const TRAILER = /^Resume the prior task using the summary above\..*$/m;

const isOwnRecord = (record: Json): boolean =>
  "parentUuid" in record && ("parts" in object(record.message) || "systemPayload" in record);

async function folders(): Promise<string[]> {
  const root = join(runtimeFolder(), "projects");
  return [root, ...(await foldersIn(root)).flatMap((project) => [project, join(project, "chats")])];
}

async function limits({ cwd, model, window }: Identity): Promise<Limits> {
  const places = [qwenHome(), ...(cwd ? [join(cwd, ".qwen")] : [])];
  const layers = await Promise.all(places.map((place) => readCommentedSettings(join(place, "settings.json"))));
  const setting = (pick: (layer: Json) => unknown) => layers.map((layer) => count(pick(layer))).findLast(Boolean);
  const configured = setting((layer) => object(object(layer.model).generationConfig).contextWindowSize);
  const threshold = Math.min(1, setting((layer) => object(layer.context).autoCompactThreshold) ?? DEFAULT_THRESHOLD);
  const compactsAt = (size: number) => Math.round(Math.min(size * threshold, size > RESERVE ? size - RESERVE : size));
  if (window) return { window, windowSource: "session", compactsAt };
  if (configured) return { window: configured, windowSource: "agent-settings", compactsAt };
  return { ...guessWindow(model, DEFAULT_WINDOW), compactsAt };
}

/** An interactive process announces its session in `sessions/<pid>.json`. A headless run shows only as a process. */
async function live({ file, id, cwd }: Identity): Promise<boolean | null> {
  const notes = await readAnnouncements(qwenHome(), file, 3);
  for (const note of notes ?? []) {
    // The start time follows the id of the boot.
    const started = text(note.procStart).split(":").at(-1);
    if (note.sessionId === id && (await isRunning(count(note.pid), started))) return true;
  }
  const isHeadless = !!cwd && (await hasLikelyWriter(file, cwd, UNANNOUNCED));
  if (isHeadless || notes) return isHeadless;
  // Older versions leave only this file, which stays after they quit.
  const { pid } = await readSettings(file.replace(/\.jsonl$/, "").concat(".runtime.json"));
  return pid ? isRunning(count(pid)) : null;
}

export const qwenCode: Agent = {
  id: "qwen-code",
  name: "Qwen Code",
  usualPrefix: 13_800,
  folders,
  sessionsAt: sessionsByCwd((record) => ("parentUuid" in record && !record.isSidechain ? text(record.cwd) : null)),
  naming: {
    marker: "customTitle",
    pick: ({ subtype, systemPayload }) =>
      subtype === "custom_title" ? text(object(systemPayload).customTitle) : undefined,
  },
  recognises: ({ records }) => records.some(isOwnRecord),
  read,
  connector: async () => (await import("./connect.ts")).connector,
  limits,
  live,
  create: async (start) => (await import("./create.ts")).create(runtimeFolder(), start),
  route: { reloadCommands: ({ id }) => ["/clear", `/resume ${id}`] },
  resume: ({ id }) => ["qwen", "--resume", id],
  unwrap: (summary) => withoutSnapshotTags(summary.replace(TRAILER, "")),
};
