// What connecting had to create at a path of the agent's, so that disconnecting removes that and nothing more.
import { dirname, join } from "node:path";
import { writeAtomically } from "../../files/atomic.ts";
import { readSettings } from "../../files/documents.ts";
import { filesIn } from "../../files/paths.ts";
import { digest, makePrivateFolder } from "../../files/store.ts";

export interface Note {
  madeFolder?: boolean;
  madeFile?: boolean;
  /** The objects and lists that were made to hold our entries, each as its keys joined by dots. */
  madeKeys?: string[];
  /** The file was there, but held nothing. */
  wasEmpty?: boolean;
}

const notePath = (folder: string, path: string): string => join(folder, "changes", `${digest(path)}.json`);

export const readNote = (folder: string, path: string): Promise<Note> => readSettings(notePath(folder, path));

export async function writeNote(folder: string, path: string, note: Note): Promise<void> {
  const file = notePath(folder, path);
  await makePrivateFolder(dirname(file));
  await writeAtomically(file, JSON.stringify(note));
}

/** A note of an earlier release holds the file's whole text as `before`, other servers' tokens included. */
export async function migrateNotes(folder: string): Promise<void> {
  for (const file of await filesIn(join(folder, "changes"))) {
    const { before } = await readSettings(file);
    if (before !== undefined) await writeAtomically(file, JSON.stringify({ madeFile: before === null }));
  }
}
