// A plug-in runs inside the agent's own runtime, so it has the engine's work done by a process of ours.
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { promisify } from "node:util";
import type { HistoryAnswer, HistoryQuestion } from "../../core/session/history-tools.ts";
import type { RewriteAnswer } from "../../engine/plugin.ts";

export type HelperRequest =
  | { type: "loaded"; place: string; pid: number }
  | { type: "rewrite"; session: string }
  | { type: "history"; session: string; question: HistoryQuestion };

interface Answers {
  loaded: undefined;
  rewrite: RewriteAnswer;
  history: HistoryAnswer;
}

const LIMITS = { timeout: 60_000, maxBuffer: 2 ** 29, windowsHide: true };

export async function askHelper<Request extends HelperRequest>(request: Request): Promise<Answers[Request["type"]]> {
  const { command, args } = JSON.parse(readFileSync(new URL("helper.json", import.meta.url), "utf8"));
  const running = promisify(execFile)(command, args as string[], LIMITS);
  running.child.stdin?.on("error", () => {}).end(JSON.stringify(request));
  const { value, error } = JSON.parse((await running).stdout);
  if (error) throw new Error(error);
  return value;
}

/** Tells Foldcheck that this process takes folds. If that fails, they wait in the queue. */
export const announceLoaded = (place: string): Promise<undefined> =>
  askHelper({ type: "loaded", place, pid: process.pid }).catch(() => undefined);
