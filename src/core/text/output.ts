// Turns what a tool printed into text that reads well in a quotation, and into pieces of about a screenful.

// biome-ignore lint/suspicious/noControlCharactersInRegex: terminal escapes are what it removes.
const CONTROLS = /\x1b\[[\d;?]{0,30}[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f]/g;
const STRING_LITERAL = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"/g;
const LONG_LINE = /^.{300,}$/gm;

export const withoutControls = (text: string): string => text.replace(CONTROLS, "");

/** Without terminal escapes, and with the texts inside a long line of JSON or of a script written out on their lines. */
export const makeReadable = (text: string): string =>
  withoutControls(text).replace(LONG_LINE, (line) => line.replace(STRING_LITERAL, unescapeLines));

function unescapeLines(literal: string): string {
  if (!literal.includes("\\n")) return literal;
  try {
    return `"${withoutControls(JSON.parse(literal))}"`;
  } catch {
    return literal;
  }
}

const NUMBERED = /^ {0,8}(\d{1,7})(?:\t|→|[.:|] ?|$)/;

/** A listing without the numbers before its lines, and the first of them. Other text stays as it is. */
export function splitLineNumbers(text: string): { text: string; firstLine?: number } {
  const lines = text.split("\n");
  const start = lines.slice(0, 6).findIndex((line) => NUMBERED.test(line));
  const firstLine = Number(NUMBERED.exec(lines[start] ?? "")?.[1]);
  const rest = start < 0 ? [] : lines.slice(start);
  const end = rest.findIndex((line, index) => Number(NUMBERED.exec(line)?.[1]) !== firstLine + index);
  const listed = end < 0 ? rest : rest.slice(0, end);
  // Unlike a numbered list, a listing has a tab after its numbers, numbers blank lines, or starts further down.
  const isListing = firstLine > 1 || listed.some((line) => /^ *\d+(?:[\t→]|\W{0,2}$)/.test(line));
  // Around a listing, a tool adds only a few lines of its own.
  if (!isListing || listed.length < 2 || listed.length < 0.6 * lines.length) return { text };
  return { text: listed.map((line) => line.replace(NUMBERED, "")).join("\n"), firstLine };
}

/**
 * Pieces of about `size` characters that together are the text. Each ends at a blank line if it can, else at a line.
 * Only a line of over three times that size is parted, at a sentence or a word.
 */
export function splitPieces(text: string, size: number): string[] {
  const pieces: string[] = [];
  for (let from = 0; from < text.length; ) {
    const next = text.slice(from, from + size);
    const findEnd = (marks: string[]) =>
      marks.map((mark) => next.lastIndexOf(mark) + mark.length).find((end) => end > size / 3);
    const lineEnd = text.slice(from, from + 3 * size).indexOf("\n", size) + 1;
    const end = next.length < size ? size : (findEnd(["\n\n", "\n"]) ?? (lineEnd || findEnd([". ", " "]) || size));
    const piece = text.slice(from, from + end).replace(/(?<=.)[\ud800-\udbff]$/s, "");
    pieces.push(piece);
    from += piece.length;
  }
  return pieces;
}

/** The lines by which a repetition is known, without the numbers and marks that a tool put before them. */
export const findLongLines = (text: string): string[] =>
  text
    .split("\n")
    .map((line) => line.replace(/^[\s\d]*[.:|→+-]?/, "").trim())
    .filter(({ length }) => length >= 16);
