// Windows shows an open file only by refusing to share it, and may neither date nor report what is appended to one.
import { closeSync, constants, openSync } from "node:fs";
import { stat } from "node:fs/promises";
import { homedir } from "node:os";
import path from "node:path";
import type { System } from "./system.ts";

const POLL_MS = 1000;
/** libuv's UV_FS_O_EXLOCK, for which Node has no name: the file is opened only if no one else has it open. */
const UNSHARED = 0x10000000;

/** Synchronous, because for as long as we have the file, its owner could not open it. */
function isOpenElsewhere(file: string): boolean | null {
  try {
    closeSync(openSync(file, constants.O_RDONLY | UNSHARED));
    return false;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    return code === "ENOENT" ? false : code === "EBUSY" || null;
  }
}

function pollSize(file: string, size: number, onChange: () => void): () => void {
  let known = size;
  const timer = setInterval(async () => {
    const now = (await stat(file).catch(() => undefined))?.size ?? -1;
    if (now !== known) onChange();
    known = now;
  }, POLL_MS);
  return () => clearInterval(timer);
}

export const windows: System = {
  paths: path.win32,
  ignoresCase: true,
  datesOpenFiles: false,
  replacesOpenFiles: false,
  openFileWatch: { limit: 8, start: pollSize },
  applicationData: () => process.env.APPDATA || path.join(homedir(), "AppData", "Roaming"),
  isLocked: async (file) => isOpenElsewhere(file),
  // There is no need to ask, since the system itself refuses to replace such a file.
  isOpenForWriting: async () => false,
  stateOf: async () => ({}),
  processesIn: async () => null,
};
