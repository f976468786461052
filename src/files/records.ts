import { setImmediate } from "node:timers/promises";
import { InputError } from "../core/errors.ts";
import { isObject, type Json, object, tryParse } from "../core/json.ts";
import { type OpenFile, withFile } from "./open-file.ts";

/** An undo puts a whole context on one line, and the journal has to hold that line, escaped, in one string. */
const MAX_LINE_BYTES = 256 * 2 ** 20;
const MAX_SCAN_BYTES = 2 ** 30;
const MAX_BROKEN_LINES = 10_000;
const FIRST_CHUNK = 16 * 2 ** 10;
const SEARCH_CHUNK = 64 * 2 ** 10;
const LARGEST_CHUNK = 2 ** 20;

export interface Scan {
  /** The offset after the last line that was taken. A torn last line is left for the next read. */
  end: number;
  /** Lines that hold no JSON object. */
  broken: number[];
}

export function noteBroken(file: string, broken: number[], line: number): void {
  if (broken.push(line) <= MAX_BROKEN_LINES) return;
  throw new InputError(`${file} is not a session: more than 10,000 of its lines are not JSON records.`);
}

/** `line` counts from 1 at the scan's start; `end` is the offset after the line. Return true to stop. */
export type Visit = (record: Json, line: number, end: number) => unknown;

/**
 * Streams a JSON Lines file from the offset `start` up to `stop`, yielding to the event loop between large chunks.
 * A start inside a line is harmless: the rest of that line does not parse.
 */
export function scanRecords(file: string, visit: Visit, start = 0, stop = Infinity): Promise<Scan> {
  return withFile(file, ({ size: whole, read }) => {
    const size = Math.min(whole, stop);
    if (size - start > MAX_SCAN_BYTES) {
      throw new InputError(`${file} is larger than 1 GiB, the most that Foldcheck reads.`);
    }
    return scanChunks(file, { size, read: (from, length) => read(from, Math.min(length, size - from)) }, visit, start);
  });
}

async function scanChunks(file: string, opened: OpenFile, visit: Visit, start: number): Promise<Scan> {
  const scan: Scan = { end: start, broken: [] };
  const readOn = (length: number) => opened.read(scan.end, length);
  let line = 0;
  for (let chunk = FIRST_CHUNK; scan.end < opened.size; chunk = Math.min(chunk * 4, LARGEST_CHUNK)) {
    if (chunk === LARGEST_CHUNK) await setImmediate();
    let bytes = readOn(chunk);
    let isLast = bytes.length < chunk;
    if (!isLast && !bytes.includes(10)) {
      bytes = readOn(lineLength(file, opened, scan.end));
      isLast = bytes.at(-1) !== 10;
    }
    for (let from = 0; from < bytes.length; ) {
      const newline = bytes.indexOf(10, from);
      if (newline < 0 && !isLast) break;
      const next = newline < 0 ? bytes.length : newline + 1;
      // trim() also removes a byte order mark and a carriage return.
      const source = bytes.toString("utf8", from, next).trim();
      // A parse that fails is slow, and most parts of a file end in half a line.
      const record = source.startsWith("{") && source.endsWith("}") ? tryParse(source) : undefined;
      line++;
      if (source && !isObject(record)) noteBroken(file, scan.broken, line);
      if (newline < 0 && !isObject(record)) return scan;
      scan.end += next - from;
      from = next;
      if (isObject(record) && visit(record, line, scan.end) === true) return scan;
    }
    if (isLast) break;
  }
  return scan;
}

/** Measures a long line before it is read, so that one past the limit takes no memory. */
function lineLength(file: string, { read }: OpenFile, start: number): number {
  for (let length = 0; length < MAX_LINE_BYTES; length += SEARCH_CHUNK) {
    const bytes = read(start + length, SEARCH_CHUNK);
    const newline = bytes.indexOf(10);
    if (newline >= 0) return length + newline + 1;
    if (bytes.length < SEARCH_CHUNK) return length + bytes.length;
  }
  throw new InputError(`${file} has a line longer than 256 MiB, the most that Foldcheck reads.`);
}

/** Refuses lines that, appended at `offset`, would make the file one that we cannot read back or undo. */
export function assertReadableAfter(file: string, offset: number, lines: string[]): void {
  const sizes = lines.map((line) => Buffer.byteLength(line));
  if (sizes.some((size) => size >= MAX_LINE_BYTES)) {
    throw new InputError(`This would give ${file} a line longer than 256 MiB, the most that Foldcheck reads.`);
  }
  if (sizes.reduce((sum, size) => sum + size, offset) > MAX_SCAN_BYTES) {
    throw new InputError(`This would make ${file} larger than 1 GiB, the most that Foldcheck reads.`);
  }
}

/** The bytes of a value as JSON, or a few more, without making one string of it. */
function jsonBytes(value: unknown): number {
  if (!value || typeof value !== "object") return Buffer.byteLength(JSON.stringify(value) ?? "");
  const keys = Array.isArray(value) ? [] : Object.keys(value);
  return [...keys, ...Object.values(value)].reduce((sum: number, each) => sum + jsonBytes(each) + 1, 2);
}

/** Whether a file could still be read with these records appended at `offset`. */
export function hasRoomFor(offset: number, records: Json[]): boolean {
  const sizes = records.map(jsonBytes);
  return Math.max(...sizes) < MAX_LINE_BYTES && sizes.reduce((sum, size) => sum + size, offset) <= MAX_SCAN_BYTES;
}

/** Scans a file's first records, however large the file is. */
export const scanOpening = (file: string, visit: Visit): Promise<Scan> =>
  scanRecords(file, visit, 0, 2 * MAX_LINE_BYTES);

/** The start of a file: enough to tell whose it is. */
export interface Head {
  text: string;
  /** Its first JSON Lines records. Empty for what starts like one JSON document. */
  records: Json[];
  /** The first line among them that holds no record. */
  broken?: number;
}

export async function readHead(file: string): Promise<Head> {
  const text = await withFile(file, ({ read }) => new TextDecoder().decode(read(0, FIRST_CHUNK)));
  const records: Json[] = [];
  const isDocument = /^\s*(\[|\{\s*(\n|"messages"\s*:))/.test(text);
  if (isDocument || !text.includes("{") || /^[^\n]*\0/.test(text)) return { text, records };
  // Bookkeeping can come first, but a message shows whose file it is.
  const { broken } = await scanOpening(
    file,
    (record, _line, end) => records.push(record) >= 3 && (end > FIRST_CHUNK / 2 || "role" in object(record.message)),
  );
  return { text, records, broken: broken[0] };
}
