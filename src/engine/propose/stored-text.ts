// Searches all that a session stores, which is more than its messages: metadata, thinking, attachments, subagents.
import { readFileSync } from "node:fs";
import { parse } from "node:path";
import { globSync } from "tinyglobby";
import type { Session } from "../../agents/agent.ts";
import type { Sources } from "../../core/gate/evidence.ts";
import { cached, lazy, oncePer } from "../../core/memo.ts";
import { storageOf } from "../../files/paths.ts";

const NEWLINE = 10;
const PASSAGE = 40;

const escaped = (text: string): string => JSON.stringify(text).slice(1, -1);

/** Subagents' transcripts and long outputs are kept in a folder that is named after the session's file. */
function readAll(file: string): Buffer[] {
  const { dir, name } = parse(file);
  const beside = file === storageOf(file) ? globSync("**", { cwd: `${dir}/${name}`, absolute: true }) : [];
  return [storageOf(file), ...beside].flatMap((path) => {
    try {
      return readFileSync(path);
    } catch {
      // A session that a companion holds in memory may have no file yet.
      return [];
    }
  });
}

/** A summary's records are known by its middle, and by its longest run of characters that no JSON writer escapes. */
function findPassages(summary: string): string[] {
  const plain = (summary.match(/[\w ,.:;-]{12,}/g) ?? []).sort((a, b) => b.length - a.length).slice(0, 1);
  const middle = summary.slice(summary.length / 2).slice(0, PASSAGE);
  return middle.length < PASSAGE ? plain : [...plain, escaped(middle)];
}

/** The files are read only once a name has been found in no message. */
export const searchStored = oncePer((session: Session): NonNullable<Sources["isStored"]> => {
  const files = lazy(() => readAll(session.file));
  const passages = lazy(() => {
    const summaries = session.history.flatMap(({ isSummary, content }) => (isSummary ? content : []));
    return [...new Set([...summaries, ...session.compactions.map(({ summary }) => summary ?? "")])].flatMap(
      findPassages,
    );
  });
  const isOfSummary = (record: Buffer) => passages().some((passage) => record.includes(passage));

  return cached((text: string) => {
    const needle = escaped(text);
    return files().some((bytes) => {
      for (let at = bytes.indexOf(needle); at >= 0; ) {
        const [start, newline] = [bytes.lastIndexOf(NEWLINE, at) + 1, bytes.indexOf(NEWLINE, at)];
        const end = newline < 0 ? bytes.length : newline;
        const isWhole = standsAlone(bytes, at, needle);
        // A summary is no witness, or its inventions would vouch for themselves.
        if (isWhole && !isOfSummary(bytes.subarray(start, end))) return true;
        at = bytes.indexOf(needle, isWhole ? end : at + 1);
      }
      return false;
    });
  });
});

/** Ids, times and encoded data hold every short run of digits, and a longer name may end in a shorter one. */
function standsAlone(bytes: Buffer, at: number, needle: string): boolean {
  const end = at + Buffer.byteLength(needle);
  const [before, after] = [bytes.toString("latin1", Math.max(0, at - 2), at), bytes.toString("latin1", end, end + 1)];
  if (!/^\d+$/.test(needle)) return /(?:^|[^a-z]|\\[nt])$/i.test(before);
  return /(?:[\s"[(#]|":|\\[nt])$/.test(before) && !/[\w:+/-]/.test(after);
}
