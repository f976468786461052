// Claude Code and Qwen Code announce each running process in `sessions/<pid>.json` under their home folder.
import { basename, dirname, join } from "node:path";
import type { Json } from "../core/json.ts";
import { shareWhilePending } from "../core/share.ts";
import { readSettings } from "../files/documents.ts";
import { filesIn, foldersIn } from "../files/paths.ts";

/** A Qwen Code that serves an editor holds several sessions, and adds eight digits to the name of each note. */
const NOTE_NAME = /^\d+(-[\da-f]{8})?\.json$/;

/**
 * The notes in the agent's usual home, and in the home that holds the session. That one is known by the agent's own
 * layout, in which the session lies `depth` levels below `<home>/projects`; a copy elsewhere has none.
 * `undefined` if neither has a folder for notes, as with old versions.
 */
export async function readAnnouncements(usualHome: string, file: string, depth: number): Promise<Json[] | undefined> {
  const projects = join(file, ...Array<string>(depth).fill(".."));
  const homes = new Set([usualHome, ...(basename(projects) === "projects" ? [dirname(projects)] : [])]);
  const notes = (await Promise.all([...homes].map(notesIn))).filter((each) => each !== undefined);
  return notes.length ? notes.flat() : undefined;
}

const notesIn = shareWhilePending(async (home): Promise<Json[] | undefined> => {
  const folder = (await foldersIn(home)).find((path) => basename(path) === "sessions");
  if (!folder) return undefined;
  return Promise.all((await filesIn(folder)).filter((path) => NOTE_NAME.test(basename(path))).map(readSettings));
});
