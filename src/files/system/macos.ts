// macOS has no /proc, but always has lsof. Its folder watch reports a write only once the file is closed.
import { watch } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import { shareWhilePending } from "../../core/share.ts";
import type { System } from "./system.ts";

const LSOF_LIMIT_MS = 10_000;

/**
 * One field of each descriptor that another process has on the files which `selection` names.
 * It is "late" if lsof took too long, and `null` if it could not be asked.
 */
async function askLsof(field: "a" | "n", ...selection: string[]): Promise<string[] | "late" | null> {
  const { execFile } = await import("node:child_process");
  const args = ["-w", "-F", field, "-p", `^${process.pid}`, ...selection];
  const options = { env: { PATH: "/usr/sbin:/usr/bin" }, timeout: LSOF_LIMIT_MS };
  return new Promise((resolve) => {
    execFile("lsof", args, options, (error, output, complaint) => {
      // It exits with 1 when a file is not open, and also when it fails, which only then it explains.
      if (error && (error.code !== 1 || complaint)) return resolve(error.killed ? "late" : null);
      resolve(output.split("\n").flatMap((line) => (line.startsWith(field) ? line.slice(1) : [])));
    });
  });
}

/** lsof takes a moment, so one call serves all the lock files of a folder. */
const openFilesIn = shareWhilePending((folder) => askLsof("n", "+d", folder));

async function isLocked(file: string): Promise<boolean | null> {
  const open = await openFilesIn(path.dirname(file));
  // One slow answer must not let a waiting compaction through. The question is soon asked again.
  if (open === "late") return true;
  return open ? open.some((name) => path.basename(name) === path.basename(file)) : null;
}

/** With no answer the file counts as open, since replacing an open one would lose what is written to it next. */
async function isOpenForWriting(file: string): Promise<boolean> {
  const modes = await askLsof("a", "--", file);
  return !Array.isArray(modes) || modes.some((mode) => mode === "w" || mode === "u");
}

export const macos: System = {
  paths: path.posix,
  ignoresCase: true,
  datesOpenFiles: true,
  replacesOpenFiles: true,
  openFileWatch: {
    // A file's own watch sees every write, and takes one descriptor.
    limit: 64,
    start(file, _size, onChange) {
      const watcher = watch(file, onChange).on("error", onChange);
      return () => watcher.close();
    },
  },
  applicationData: () => path.join(homedir(), "Library", "Application Support"),
  isLocked,
  isOpenForWriting,
  stateOf: async () => ({}),
  processesIn: async () => null,
};
