// Linux shows locks, open files and processes under /proc.
import { constants, lstat, readdir, readFile, readlink, stat } from "node:fs/promises";
import { homedir } from "node:os";
import path from "node:path";
import { shareWhilePending } from "../../core/share.ts";
import type { System, WorkingProcess } from "./system.ts";

const TICK_MS = 10;

/** The start time is in clock ticks since the machine started. */
async function stateOf(pid: number) {
  const line = await readFile(`/proc/${pid}/stat`, "utf8").catch(() => "");
  const fields = line.slice(line.lastIndexOf(")") + 2).split(" ");
  return { hasEnded: fields[0] === "Z", start: fields[19] };
}

const otherPids = async (): Promise<number[]> =>
  (await readdir("/proc").catch(() => [])).map(Number).filter((pid) => Number.isInteger(pid) && pid !== process.pid);

async function isLocked(file: string): Promise<boolean | null> {
  const lock = await stat(file, { bigint: true }).catch(() => undefined);
  if (!lock) return false;
  const held = await readFile("/proc/locks", "utf8").catch(() => undefined);
  return held === undefined ? null : new RegExp(`FLOCK .*:${lock.ino} `).test(held);
}

async function isOpenForWriting(file: string): Promise<boolean> {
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

async function describe({ pid }: { pid: number }): Promise<WorkingProcess> {
  const line = await readFile(`/proc/${pid}/cmdline`, "utf8").catch(() => "");
  return {
    line: line.replaceAll("\0", " ").trim(),
    async started() {
      const uptime = Number.parseFloat(await readFile("/proc/uptime", "utf8")) * 1000;
      return Date.now() - uptime + Number((await stateOf(pid)).start) * TICK_MS;
    },
  };
}

export const linux: System = {
  paths: path.posix,
  ignoresCase: false,
  datesOpenFiles: true,
  replacesOpenFiles: true,
  openFileWatch: null,
  applicationData: () => process.env.XDG_CONFIG_HOME || path.join(homedir(), ".config"),
  isLocked,
  isOpenForWriting,
  stateOf,
  processesIn: async (folder) =>
    Promise.all((await workingFolders("/proc")).filter(({ cwd }) => cwd === folder).map(describe)),
};
