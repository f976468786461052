import { dirname, join, relative, sep } from "node:path";
import { folderFrom, foldersIn, isWithin } from "../../files/paths.ts";
import type { Agent, Found, Scope } from "../agent.ts";
import { guessWindow } from "../catalogue.ts";
import { foundAt } from "../discovery.ts";
import { noteRewrite } from "./originals.ts";
import { read } from "./read.ts";
import { listKeyOf, messageIn } from "./shapes.ts";

const animaAgents = (): string => join(folderFrom("ANIMA_ROOT", ".anima"), "agents");
const IGNORED = ["**/node_modules/**", "**/.git/**"];

async function folders({ workspaces, chatGlobs }: Scope): Promise<string[]> {
  const { glob } = await import("tinyglobby");
  const options = { absolute: true, dot: true, ignore: IGNORED, followSymbolicLinks: false };
  const logs = await Promise.all(workspaces.map((cwd) => glob(chatGlobs, { ...options, cwd })));
  const anima = (await foldersIn(animaAgents())).flatMap((folder) => [folder, join(folder, "conversations")]);
  return [...workspaces, ...logs.flat().map((log) => dirname(join(log))), animaAgents(), ...anima];
}

async function sessionsAt(path: string, { workspaces, chatGlobs }: Scope): Promise<Found[]> {
  if (isWithin(animaAgents(), path) && /[\\/]conversations[\\/][^\\/]+\.jsonl$/.test(path)) {
    return (await foundAt(path)).map((found) => ({ ...found, unplaced: true }));
  }
  const { default: picomatch } = await import("picomatch");
  const matches = picomatch(chatGlobs, { dot: true, ignore: IGNORED });
  const isLog = (root: string) => isWithin(root, path) && matches(relative(root, path).replaceAll(sep, "/"));
  return workspaces.some(isLog) ? foundAt(path) : [];
}

export const chat: Agent = {
  id: "chat",
  name: "Chat log",
  usualPrefix: 0,
  rewrites: true,
  folders,
  sessionsAt,
  recognises: ({ text, records }) =>
    records.some((record) => messageIn(record) || listKeyOf(record)) ||
    (!records.length &&
      /^\s*[[{]/.test(text) &&
      /"(role|messages|system|tools|contents|input|lc|content|call_id)"\s*:|^\s*\[\s*\]\s*$/.test(text)),
  read,
  limits: async ({ model }) => ({ ...guessWindow(model, 1_000_000), compactsAt: () => null }),
  live: async () => null,
  route: { afterWrite: ({ file }, { id, undoes }) => noteRewrite(undoes ?? id, file, undoes ? "undo" : "fold") },
  resume: () => null,
  unwrap: (summary) => summary,
};
