// Gives a plain log back as it was before a fold, whatever has become of its file.
import { writeFile } from "node:fs/promises";
import { InputError } from "../../core/errors.ts";
import { originalsAt } from "./originals.ts";

export interface StoredOriginal {
  id: string;
  /** Where the log was at the time. */
  file: string;
  time: number;
  bytes: number;
}

/** The originals of all logs. Newest first. */
export async function listOriginals(): Promise<StoredOriginal[]> {
  const found: StoredOriginal[] = [];
  for await (const { mark, file, time, source } of originalsAt()) {
    found.push({ id: mark.id, file, time, bytes: Buffer.byteLength(source) });
  }
  return found.sort((a, b) => b.time - a.time);
}

/** Writes an original to a new file. An existing file is never replaced. */
export async function saveOriginal(id: string, target: string): Promise<void> {
  for await (const { mark, source } of originalsAt()) {
    if (mark.id === id) return writeFile(target, source, { flag: "wx", mode: 0o600 });
  }
  throw new InputError(`No stored original has the id ${id}.`);
}
