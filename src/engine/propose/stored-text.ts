// Searches all that a session stores, which is more than its messages: metadata, thinking, attachments, subagents.
import { readFileSync } from "node:fs";
import { parse } from "node:path";
import { globSync } from "tinyglobby";
import type { Session } from "../../agents/agent.ts";
import type { Sources } from "../../core/gate/evidence.ts";
import { cached, lazy, oncePer } from "../../core/memo.ts";
import { storageOf } from "../../files/paths.ts";

const NEWLINE = 10;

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

/** A passage from the middle of a summary that JSON stores unchanged, by which its records are known. */
const findPassage = (summary: string): string[] => /[\w ,.:;-]{40}/.exec(summary.slice(summary.length / 2)) ?? [];

/** The files are read only once a name has been found in no message. */
export const searchStored = oncePer((session: Session): NonNullable<Sources["isStored"]> => {
  const files = lazy(() => readAll(session.file));
  const passages = lazy(() => session.compactions.flatMap(({ summary }) => findPassage(summary ?? "")));
  const summaryLines = new Set(session.history.flatMap(({ isSummary, line }) => (isSummary ? line : [])));
  const isInSummary = (bytes: Buffer, record: Buffer, start: number) =>
    passages().some((passage) => record.includes(passage)) ||
    (bytes === files()[0] && summaryLines.size > 0 && summaryLines.has(countLines(bytes.subarray(0, start))));

  return cached((text: string) => {
    const needle = JSON.stringify(text).slice(1, -1);
    return files().some((bytes) => {
      for (let at = bytes.indexOf(needle); at >= 0; ) {
        const [start, newline] = [bytes.lastIndexOf(NEWLINE, at) + 1, bytes.indexOf(NEWLINE, at)];
        const end = newline < 0 ? bytes.length : newline;
        const isWhole = standsAlone(bytes, at, needle);
        // A summary is no witness, or its inventions would vouch for themselves.
        if (isWhole && !isInSummary(bytes, bytes.subarray(start, end), start)) return true;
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

function countLines(bytes: Buffer): number {
  let lines = 1;
  for (let at = bytes.indexOf(NEWLINE); at >= 0; at = bytes.indexOf(NEWLINE, at + 1)) lines++;
  return lines;
}
