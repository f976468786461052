import { stat } from "node:fs/promises";
import { shareWhilePending } from "../core/share.ts";
import { canonical } from "./paths.ts";
import { system } from "./system/index.ts";

/** What tells a process from a later one with its pid, where the system shows that. */
export const startOf = async (pid: number): Promise<string | undefined> => (await system.stateOf(pid)).start;

/** Names a process in a way that goes stale by itself when the process ends. */
export interface ProcessId {
  pid: number;
  start?: string;
}

export const identifyProcess = async (pid: number): Promise<ProcessId> => ({ pid, start: await startOf(pid) });

export async function isRunning(pid: number, start?: string): Promise<boolean> {
  if (!Number.isInteger(pid) || pid <= 0) return false;
  try {
    process.kill(pid, 0);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EPERM") return false;
  }
  const now = await system.stateOf(pid);
  return !now.hasEnded && (!start || !now.start || now.start === start);
}

const processesIn = shareWhilePending(async (cwd) => system.processesIn(await canonical(cwd)));

/**
 * For agents that leave no sign of an open session: whether a process whose command line matches works in `cwd`
 * and started before the file's last write. `null` where the system does not show its processes.
 */
export async function hasLikelyWriter(file: string, cwd: string, command: RegExp): Promise<boolean | null> {
  const processes = await processesIn(cwd);
  for (const { line, started } of processes ?? []) {
    if (command.test(line) && (await started()) <= (await stat(file)).mtimeMs) return true;
  }
  return processes && false;
}
