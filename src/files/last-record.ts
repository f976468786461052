import { setImmediate } from "node:timers/promises";
import { type Json, object, tryParse } from "../core/json.ts";
import { withFile } from "./open-file.ts";

/** A record is found only if it reaches no further than this from its marker. */
const MARGIN = 64 * 2 ** 10;
const STEP = 128 * 2 ** 10;
const STEPS_AT_ONCE = 32;

export interface RecordSearch {
  /** Text that the record's line holds. Only such lines are parsed, which is far quicker than a scan. */
  marker: string;
  /** What the record says, or `undefined` if it is not one of those wanted. */
  pick(record: Json): string | undefined;
  /** The same for a record that counts only if `pick` finds none. */
  otherwise?(record: Json): string | undefined;
  /** How many bytes to search, from the end. */
  reach?: number;
}

/** What the newest of some small records in a JSON Lines file says. */
export function findLastRecord(file: string, search: RecordSearch): Promise<string | undefined> {
  const { pick, reach = Infinity } = search;
  const marker = Buffer.from(search.marker);
  return withFile(file, async ({ size, read }) => {
    let fallback: string | undefined;
    for (let end = size, steps = 1; end > Math.max(0, size - reach); end -= STEP, steps++) {
      if (steps % STEPS_AT_ONCE === 0) await setImmediate();
      const start = Math.max(0, end - STEP);
      const bytes = read(start, end - start + marker.length - 1);
      // Node searches forwards several times as fast as backwards.
      const places: number[] = [];
      for (let at = bytes.indexOf(marker); at >= 0; at = bytes.indexOf(marker, at + 1)) places.push(at);
      if (!places.length) continue;
      const from = Math.max(0, start - MARGIN);
      const around = read(from, end + MARGIN - from);
      let lineStart = Infinity;
      for (const at of places.map((place) => place + start - from).reverse()) {
        if (at >= lineStart) continue;
        lineStart = around.lastIndexOf(10, at) + 1;
        const lineEnd = around.indexOf(10, at);
        const record = object(tryParse(around.toString("utf8", lineStart, lineEnd < 0 ? undefined : lineEnd).trim()));
        const found = pick(record);
        if (found !== undefined) return found;
        fallback ??= search.otherwise?.(record);
      }
    }
    return fallback;
  });
}
