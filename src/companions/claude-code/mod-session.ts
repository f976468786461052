// The mod's view of its session, and its way to the helper.
import { messageOf } from "../../core/errors.ts";
import type { Engine } from "./api.ts";
import type { HelperInput, HelperOutput, HelperRequests } from "./requests.ts";

interface ModSession {
  file: string;
  window: number;
  /** Absent if the session could not be announced. */
  jobPath?: string;
  /** What the helper said of a job, or what came of it. It holds until the turn ends. */
  checked?: { id: string; isReady: boolean };
  /** The job of which the person has been told why it is not taken. */
  explainedJob?: string;
  /** A job was handed to Claude Code, and the file has yet to show it. */
  isUnsettled?: boolean;
  /** A summary was refused, and Claude Code would ask for another at every step. */
  isRefused?: boolean;
  /** The length of the conversation when it was last kept, in this turn. */
  keptLength?: number;
  /** Deferred tools whose loading was folded away. */
  loadedTools?: string[];
}

export let session: ModSession = { file: "", window: 0 };

export function log($: Engine, error: unknown): undefined {
  $.ui.log(messageOf(error), { to: "debug" });
  return undefined;
}

export function locateHelper($: Engine): string {
  return `${$.plugin.root}/helper.mjs`;
}

export async function readPid($: Engine): Promise<number | undefined> {
  return Number((await $.process.hookEnv()).CLAUDE_PID) || undefined;
}

/** An installed copy names the runtime that installed it, which an update may have removed since. */
async function findRuntime($: Engine): Promise<{ command: string; env: Record<string, string> }> {
  const file = `${$.plugin.root}/runtime.json`;
  const recorded = (await $.fs.exists(file)) && JSON.parse(await $.fs.read(file));
  return recorded && (await $.fs.exists(recorded.command)) ? recorded : { command: "node", env: {} };
}

export async function ask<Name extends keyof HelperRequests>(
  $: Engine,
  name: Name,
  input: HelperInput<Name>,
): Promise<HelperOutput<Name>> {
  const { command, env } = await findRuntime($);
  const argv = [command, locateHelper($), name, session.file];
  const printed = { stdout: "", stderr: "" };
  for await (const { stream, text } of $.process.spawn({ argv, env, input: JSON.stringify(input) })) {
    printed[stream] += text;
  }
  if (!printed.stdout) throw new Error(printed.stderr.trim() || "Foldcheck's helper was stopped.");
  return JSON.parse(printed.stdout);
}

/** No event tells of the new session after `/clear` or `/resume`, so this runs at every poll. */
export async function announce($: Engine): Promise<void> {
  const { transcriptPath: file } = await $.session.info();
  const { window } = (await $.session.usage()).context;
  if (file === session.file && window === session.window) return;
  const previous = session.file;
  session = file === previous ? { ...session, window } : { file, window };
  if (file) session.jobPath = await ask($, "announce", { pid: await readPid($), window, previous });
}

/** The id of the fold or undo that waits for this session. */
export async function findJob($: Engine): Promise<string | undefined> {
  if (!session.jobPath || !(await $.fs.exists(session.jobPath))) return undefined;
  const { pending } = JSON.parse(await $.fs.read(session.jobPath));
  return pending && !pending.returned ? pending.id : undefined;
}
