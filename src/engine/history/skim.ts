// Tells from a session's raw bytes whether it can hold a query's words, at a fraction of the cost of parsing it.
import { createReadStream } from "node:fs";

const CHUNK_BYTES = 2 ** 20;

export interface Word {
  text: string;
  /** Finds it in text that has one character for each byte. */
  pattern: RegExp;
}

/** Longest first. */
export function listWords(terms: string[]): Word[] {
  const words = new Set(terms.flatMap((term) => term.match(/[\p{L}\p{N}_]{2,}/gu) ?? []));
  return [...words]
    .sort((a, b) => b.length - a.length)
    .map((text) => ({ text, pattern: new RegExp(text.replace(/\W/gu, listEncodings), "i") }));
}

/** JSON stores a letter beyond ASCII either as UTF-8 or as escapes. */
function listEncodings(letter: string): string {
  const forms = [letter, letter.toUpperCase()].flatMap((each) => [
    Buffer.from(each).toString("latin1"),
    each.replace(/./gs, (unit) => `\\\\+u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`),
  ]);
  return `(?:${forms.join("|")})`;
}

/** Which of the words the file holds, and whether one of its lines holds them all. */
export async function skimFile(file: string, words: Word[]): Promise<{ held: Word[]; mayMatch: boolean }> {
  let unseen = words;
  const holdsAll = (text: string) => words.every((word) => word.pattern.test(text));
  for await (const text of readLinesInChunks(file)) {
    unseen = unseen.filter((word) => !word.pattern.test(text));
    if (!unseen.length && holdsAll(text) && text.split("\n").some(holdsAll)) return { held: words, mayMatch: true };
  }
  return { held: words.filter((word) => !unseen.includes(word)), mayMatch: false };
}

/** No line is split between two chunks. */
async function* readLinesInChunks(file: string): AsyncGenerator<string> {
  let rest = "";
  for await (const chunk of createReadStream(file, { encoding: "latin1", highWaterMark: CHUNK_BYTES })) {
    const [first, last] = [chunk.indexOf("\n"), chunk.lastIndexOf("\n")];
    if (first >= 0) yield* [rest + chunk.slice(0, first), chunk.slice(first, last)];
    rest = first < 0 ? rest + chunk : chunk.slice(last);
  }
  yield rest;
}
