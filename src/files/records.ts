import { setImmediate } from "node:timers/promises";
import { InputError } from "../core/errors.ts";
import { isObject, type Json, tryParse } from "../core/json.ts";
import { withFile } from "./open-file.ts";

/** An undo puts a whole context on one line, and the journal has to hold that line, escaped, in one string. */
const MAX_LINE_BYTES = 256 * 2 ** 20;
const MAX_SCAN_BYTES = 2 ** 30;
const MAX_BROKEN_LINES = 10_000;
const FIRST_CHUNK = 16 * 2 ** 10;
const LONG_READ = 128 * 2 ** 10;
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
  return withFile(file, async (opened) => {
    const size = Math.min(opened.size, stop);
    if (size - start > MAX_SCAN_BYTES) {
      throw new InputError(`${file} is larger than 1 GiB, the most that Foldcheck reads.`);
    }
    const scan: Scan = { end: start, broken: [] };
    let buffer = Buffer.allocUnsafe(FIRST_CHUNK);
    let held = 0;
    let line = 0;
    for (let atEnd = false; !atEnd; ) {
      const position = scan.end + held;
      const wanted = Math.max(0, Math.min(buffer.length - held, size - position));
      if (wanted >= LONG_READ) await setImmediate();
      const bytesRead = wanted && opened.read(buffer.subarray(held, held + wanted), position).length;
      atEnd = bytesRead === 0;
      const bytes = buffer.subarray(0, held + bytesRead);
      let from = 0;
      while (from < bytes.length) {
        const newline = bytes.indexOf(10, from);
        if (newline < 0 && !atEnd) break;
        const next = newline < 0 ? bytes.length : newline + 1;
        // trim() also removes a byte order mark and a carriage return.
        const source = bytes.toString("utf8", from, next).trim();
        const record = source.startsWith("{") ? tryParse(source) : undefined;
        line++;
        if (source && !isObject(record)) noteBroken(file, scan.broken, line);
        if (newline < 0 && !isObject(record)) return scan;
        scan.end += next - from;
        from = next;
        if (isObject(record) && visit(record, line, scan.end) === true) return scan;
      }
      held = bytes.length - from;
      if (held >= MAX_LINE_BYTES) {
        throw new InputError(`${file} has a line longer than 256 MiB, the most that Foldcheck reads.`);
      }
      const isShort = held === buffer.length || (buffer.length < LARGEST_CHUNK && size - scan.end > buffer.length);
      if (isShort) buffer = Buffer.allocUnsafe(buffer.length * 4);
      bytes.copy(buffer, 0, from);
    }
    return scan;
  });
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

const decoder = new TextDecoder();
const headBuffer = Buffer.allocUnsafe(FIRST_CHUNK);

export async function readHead(file: string): Promise<Head> {
  const text = await withFile(file, ({ read }) => decoder.decode(read(headBuffer, 0)));
  const records: Json[] = [];
  const isDocument = /^\s*(\[|\{\s*(\n|"messages"\s*:))/.test(text);
  if (isDocument || !text.includes("{") || /^[^\n]*\0/.test(text)) return { text, records };
  const { broken } = await scanOpening(
    file,
    (record, _line, end) => records.push(record) >= 3 && end > FIRST_CHUNK / 2,
  );
  return { text, records, broken: broken[0] };
}
