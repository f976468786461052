// An entry of ours in one of the agent's settings files.
import { mkdir, readFile, rm } from "node:fs/promises";
import { dirname } from "node:path";
import { writeAtomically } from "../../files/atomic.ts";
import { digest } from "../../files/store.ts";
import type { Installation, Registration } from "../connector.ts";
import { readNote, writeNote } from "./notes.ts";

/** Each function is given the file's text, which is empty if there is no file. */
export interface SettingsEntry {
  file: string;
  change: string;
  /** `other` is an entry of ours for another $FOLDCHECK_HOME. Throws an `InputError` if the file cannot be edited. */
  find(source: string): "ours" | "other" | undefined;
  add(source: string): Promise<unknown>;
  remove(source: string): Promise<unknown>;
}

/** Whether the text starts an installed copy of ours, under whichever $FOLDCHECK_HOME. */
export const namesLauncher = (text: string): boolean => /installed[\\/]+[\w-]+[\\/]+launch\.(sh|cmd)/.test(text);

const sourceOf = (file: string): Promise<string | null> =>
  readFile(file, "utf8").catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "ENOENT") throw error;
    return null;
  });

/** A file that nobody has changed since gets its old bytes back. From any other, only our entry is removed. */
export function settingsEntry(entry: SettingsEntry, { folder }: Installation): Registration {
  const { file, change } = entry;
  const current = async () => (await sourceOf(file)) ?? "";
  return {
    change,
    isPresent: async () => entry.find(await current()) === "ours",
    async add() {
      if (entry.find(await current())) await entry.remove(await current());
      const before = await sourceOf(file);
      await mkdir(dirname(file), { recursive: true });
      await entry.add(before ?? "");
      await writeNote(folder, file, { before, after: digest(await current()) });
    },
    async remove() {
      const source = await current();
      if (!entry.find(source)) return false;
      const { before, after } = await readNote(folder, file);
      if (after !== digest(source)) await entry.remove(source);
      else if (typeof before === "string") await writeAtomically(file, before);
      else await rm(file);
      return true;
    },
  };
}
