import { createHash } from "node:crypto";
import { basename, join } from "node:path";
import { count, object, text } from "../../core/json.ts";
import { readCommentedSettings } from "../../files/documents.ts";
import { canonical, foldersIn, isWithin } from "../../files/paths.ts";
import { hasLikelyWriter } from "../../files/processes.ts";
import { type Head, readHead } from "../../files/records.ts";
import type { Agent, Found, Identity, Limits, Scope } from "../agent.ts";
import { guessWindow } from "../catalogue.ts";
import { foundAt, inScope } from "../discovery.ts";
import { withoutSnapshotTags } from "../snapshot.ts";
import { cwdOf, geminiFolder, projectOf, sandboxFolder } from "./projects.ts";
import { read } from "./read.ts";
import { isHeader } from "./recognise.ts";

const DEFAULT_WINDOW = 1_048_576;
const DEFAULT_THRESHOLD = 0.5;
const COMMAND = /(^|[\\/])gemini(\.js)?( |$)/;

const recognises = ({ text: start, records }: Head): boolean =>
  records.length ? records.some(isHeader) : /^\s*\{\s*"sessionId"[^{]*"projectHash"/.test(start);

async function folders(): Promise<string[]> {
  const roots = [geminiFolder(), sandboxFolder()].map((folder) => join(folder, "tmp"));
  const projects = (await Promise.all(roots.map(foldersIn))).flat();
  return [...roots, ...projects.flatMap((project) => [project, join(project, "chats")])];
}

const cwds = new Map<string, string>();
const isMain = new Map<string, boolean>();

async function isOfScope(project: string, scope: Scope): Promise<boolean> {
  const cwd = cwds.get(project) ?? (await cwdOf(project).then((found) => found && canonical(found)));
  if (cwd) cwds.set(project, cwd);
  // Older versions name the project's folder after a hash of its path.
  const hashesTo = (workspace: string) => createHash("sha256").update(workspace).digest("hex") === basename(project);
  return cwd ? inScope(cwd, scope) : scope.workspaces.some(hashesTo);
}

async function sessionsAt(file: string, scope: Scope): Promise<Found[]> {
  if (!/[\\/]chats[\\/]session-[^\\/]+\.jsonl?$/.test(file) || !(await isOfScope(projectOf(file), scope))) return [];
  // A resume converts the older format and leaves the old file behind.
  if (file.endsWith(".json") && (await foundAt(`${file}l`)).length) return [];
  if (!isMain.has(file)) {
    const head = await readHead(file);
    if (recognises(head)) isMain.set(file, !/^[^[]*"kind":\s*"subagent"/.test(head.text));
  }
  return isMain.get(file) ? foundAt(file) : [];
}

async function limits({ cwd, model }: Identity): Promise<Limits> {
  const places = [geminiFolder(), ...(cwd ? [join(cwd, ".gemini")] : [])];
  const layers = await Promise.all(places.map((place) => readCommentedSettings(join(place, "settings.json"))));
  const threshold = layers.map((layer) => count(object(layer.model).compressionThreshold)).findLast(Boolean);
  return {
    // It takes all of its own models to have this window.
    ...(model?.includes("gemini")
      ? { window: DEFAULT_WINDOW, windowSource: "catalogue" }
      : guessWindow(model, DEFAULT_WINDOW)),
    compactsAt: (window) => Math.round(window * (threshold ?? DEFAULT_THRESHOLD)),
  };
}

export const geminiCli: Agent = {
  id: "gemini-cli",
  name: "Gemini CLI",
  usualPrefix: 8000,
  folders,
  sessionsAt,
  naming: { marker: '"summary"', pick: ({ $set }) => text(object($set).summary) || undefined },
  recognises,
  read,
  connector: async () => (await import("./connect.ts")).connector,
  limits,
  live: async ({ file, cwd }) => (!!cwd && (await hasLikelyWriter(file, cwd, COMMAND))) || null,
  create: async (start) => (await import("./create.ts")).create(start),
  route: { reloadCommands: () => ["/clear", "/resume"] },
  resume: ({ id, file }) => ["gemini", ...(isWithin(sandboxFolder(), file) ? ["--sandbox"] : []), "--resume", id],
  unwrap: withoutSnapshotTags,
};
