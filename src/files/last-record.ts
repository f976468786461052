import { type FileHandle, open } from "node:fs/promises";
import { type Json, object, tryParse } from "../core/json.ts";

/** A record is found only if it reaches no further than this from its marker. */
const MARGIN = 64 * 2 ** 10;
const LARGEST_STEP = 2 ** 20;

export interface RecordSearch {
  /** Text that the record's line holds. Only such lines are parsed, which is far quicker than a scan. */
  marker: string;
  /** What the record says, or `undefined` if it is not one of those wanted. */
  pick(record: Json): string | undefined;
  /** How many bytes to search, from the end. */
  reach?: number;
}

/** What the newest of some small records in a JSON Lines file says. */
export async function findLastRecord(file: string, search: RecordSearch): Promise<string | undefined> {
  const handle = await open(file);
  return searchBack(handle, search).finally(() => handle.close());
}

async function searchBack(handle: FileHandle, { marker, pick, reach = Infinity }: RecordSearch) {
  const { size } = await handle.stat();
  const buffer = Buffer.allocUnsafe(Math.min(size, LARGEST_STEP + 2 * MARGIN));
  let step = MARGIN;
  for (let end = size; end > Math.max(0, size - reach); end -= step, step = LARGEST_STEP) {
    const from = Math.max(0, end - step - MARGIN);
    const { bytesRead } = await handle.read(buffer, 0, Math.min(size, end + MARGIN) - from, from);
    const bytes = buffer.subarray(0, bytesRead);
    for (let at = bytes.lastIndexOf(marker, end - from); at >= 0; ) {
      const [start, stop] = [bytes.lastIndexOf(10, at) + 1, bytes.indexOf(10, at)];
      const found = pick(object(tryParse(bytes.toString("utf8", start, stop < 0 ? undefined : stop).trim())));
      if (found !== undefined) return found;
      at = start ? bytes.lastIndexOf(marker, start - 1) : -1;
    }
  }
  return undefined;
}
