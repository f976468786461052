// What connecting did to a path of the agent's, kept in the installed copy so that it can be taken back exactly.
import { dirname, join } from "node:path";
import type { Json } from "../../core/json.ts";
import { writeAtomically } from "../../files/atomic.ts";
import { readSettings } from "../../files/documents.ts";
import { digest, makePrivateFolder } from "../../files/store.ts";

const noteOn = (folder: string, path: string): string => join(folder, "changes", `${digest(path)}.json`);

export const readNote = (folder: string, path: string): Promise<Json> => readSettings(noteOn(folder, path));

export async function writeNote(folder: string, path: string, note: Json): Promise<void> {
  const file = noteOn(folder, path);
  await makePrivateFolder(dirname(file));
  await writeAtomically(file, JSON.stringify(note));
}
