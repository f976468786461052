import { dirname } from "node:path";
import { count, text } from "../../core/json.ts";
import { readSettings } from "../../files/documents.ts";
import { canonical, foldersIn } from "../../files/paths.ts";
import { hasLikelyWriter, isRunning } from "../../files/processes.ts";
import type { Head } from "../../files/records.ts";
import type { Agent, Found, Identity, Scope } from "../agent.ts";
import { guessWindow } from "../catalogue.ts";
import { foundAt, inScope } from "../discovery.ts";
import { manifestOf, sessionsFolder, sideFileOf, transcriptIn } from "./files.ts";
import { read } from "./read.ts";
import { route } from "./route.ts";

const DEFAULT_WINDOW = 128_000;
/** It compacts at 90% of the input limit, which it takes to be 90% of the window. */
const THRESHOLD = 0.81;
const ENDED = new Set(["completed", "failed", "cancelled"]);
/** Its hub stays in the background long after the terminal that started it has closed. */
const COMMAND = /^(\S+ )?\S*\bcline(?! --cline-hub-daemon)( |$)/;
const SUMMARY_LEAD = /^Context summary:\n\n/;

/** A change of any of the three files is a change of the session. Subagents' transcripts have other names. */
async function sessionsAt(path: string, scope: Scope): Promise<Found[]> {
  const file = transcriptIn(dirname(path));
  if (![file, manifestOf(file), sideFileOf(file)].includes(path)) return [];
  const { cwd, is_subagent } = await readSettings(manifestOf(file));
  if (is_subagent || !text(cwd) || !inScope(await canonical(text(cwd)), scope)) return [];
  const [[transcript], [side]] = await Promise.all([foundAt(file), foundAt(sideFileOf(file))]);
  return transcript ? [{ file, modified: Math.max(transcript.modified, side?.modified ?? 0) }] : [];
}

/** A reopened session keeps its first pid, and its old status until the next prompt, so nothing proves it closed. */
async function live({ file, cwd }: Identity): Promise<true | null> {
  const { pid, status } = await readSettings(manifestOf(file));
  if (!ENDED.has(text(status)) && (await isRunning(count(pid)))) return true;
  return (cwd && (await hasLikelyWriter(file, cwd, COMMAND))) || null;
}

/** By the fields before the messages, in any order and among any others. */
function recognises({ text: start }: Head): boolean {
  const [header = ""] = start.split('"messages"', 1);
  const isOneObject = /^\s*\{/.test(header) && !header.includes("}\n{");
  return isOneObject && ["version", "agent", "sessionId"].every((key) => header.includes(`"${key}":`));
}

export const cline: Agent = {
  id: "cline",
  name: "Cline",
  usualPrefix: 5700,
  numbersMessages: true,
  folders: async () => [sessionsFolder(), ...(await foldersIn(sessionsFolder()))],
  sessionsAt,
  sideFiles: (file) => [manifestOf(file), sideFileOf(file)],
  recognises,
  read,
  connector: async () => (await import("./connect.ts")).connector,
  limits: async ({ model }) => ({
    ...guessWindow(model, DEFAULT_WINDOW),
    compactsAt: (window) => Math.round(window * THRESHOLD),
  }),
  live,
  route,
  resume: ({ id }) => ["cline", "--id", id],
  unwrap: (summary) => summary.replace(SUMMARY_LEAD, ""),
};
