import { constants, lstat, readdir, readFile, readlink, stat } from "node:fs/promises";
import { shareWhilePending } from "../core/share.ts";
import { canonical } from "./paths.ts";

/** Fields 3 and up of Linux's `/proc/<pid>/stat`. Empty on other systems. */
async function statFields(pid: number): Promise<string[]> {
  const line = await readFile(`/proc/${pid}/stat`, "utf8").catch(() => "");
  return line ? line.slice(line.lastIndexOf(")") + 2).split(" ") : [];
}

/** The start time in clock ticks, which tells a process from a later one with its pid. Linux only. */
export const startOf = async (pid: number): Promise<string | undefined> => (await statFields(pid))[19];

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
  const fields = await statFields(pid);
  return fields[0] !== "Z" && (!start || !fields[19] || fields[19] === start);
}

const otherPids = async (): Promise<number[]> =>
  (await readdir("/proc").catch(() => [])).map(Number).filter((pid) => Number.isInteger(pid) && pid !== process.pid);

/** Whether another process has the file open for writing. Linux only, and false proves nothing. */
export async function isOpenForWriting(file: string): Promise<boolean> {
  const writesTo = async (link: string) =>
    (await readlink(link)) === file && !!((await lstat(link)).mode & constants.S_IWUSR);
  for (const pid of await otherPids()) {
    const descriptors = await readdir(`/proc/${pid}/fd`).catch(() => []);
    const answers = descriptors.map((descriptor) => writesTo(`/proc/${pid}/fd/${descriptor}`).catch(() => false));
    if ((await Promise.all(answers)).includes(true)) return true;
  }
  return false;
}

/** Each process with its folder. */
const workingFolders = shareWhilePending(async (root) => {
  const locate = async (pid: number) => ({ pid, cwd: await readlink(`${root}/${pid}/cwd`).catch(() => "") });
  return Promise.all((await otherPids()).map(locate));
});

/** The processes that work in a folder, each with its command line. */
const processesIn = shareWhilePending(async (cwd) => {
  const [processes, folder] = await Promise.all([workingFolders("/proc"), canonical(cwd)]);
  const describe = async ({ pid }: { pid: number }) => {
    const line = await readFile(`/proc/${pid}/cmdline`, "utf8").catch(() => "");
    return { pid, line: line.replaceAll("\0", " ").trim() };
  };
  return Promise.all(processes.filter((each) => each.cwd === folder).map(describe));
});

const TICK_MS = 10;

/**
 * For agents that leave no sign of an open session: whether a process whose command line matches works in `cwd`
 * and started before the file's last write. Linux only, and false proves nothing.
 */
export async function hasLikelyWriter(file: string, cwd: string, command: RegExp): Promise<boolean> {
  for (const { pid, line } of await processesIn(cwd)) {
    if (!command.test(line)) continue;
    const uptime = Number.parseFloat(await readFile("/proc/uptime", "utf8")) * 1000;
    const started = Date.now() - uptime + Number(await startOf(pid)) * TICK_MS;
    if (started <= (await stat(file)).mtimeMs) return true;
  }
  return false;
}
