// Plain logs as they were before each fold. A stored original is never changed or removed.
import { existsSync } from "node:fs";
import { open, readFile } from "node:fs/promises";
import * as v from "valibot";
import { tryParse } from "../../core/json.ts";
import { type Mark, readMark } from "../../core/session/transcript.ts";
import { jsonPieces } from "../../files/json-pieces.ts";
import { withLock } from "../../files/lock.ts";
import { filesIn } from "../../files/paths.ts";
import { Store } from "../../files/store.ts";

const OriginalSchema = v.object({
  file: v.string(),
  mark: v.custom<Mark>((mark) => !!readMark(mark)),
  time: v.number(),
  source: v.string(),
  /** The part of `source` that the fold took out, and the text that it put there. Empty for a copy made by an undo. */
  start: v.number(),
  end: v.number(),
  inserted: v.string(),
  /** How many messages the fold kept. */
  kept: v.number(),
  /** Set where the system messages of that part stayed in the log, just before the summary. */
  keptSystem: v.optional(v.boolean()),
});
export type Original = v.InferOutput<typeof OriginalSchema>;

/** The key is the summary, so the log itself needs no field of ours and can be moved. */
const originals = new Store("originals", OriginalSchema);
const keyOf = (summary: string, nth: number): string => (nth ? `${nth}\n${summary}` : summary);

/** One command reads a session several times. It need not hold as many copies of a large original. */
const loaded = new Map<string, WeakRef<Original>>();

async function load(path: string, read: () => Promise<Original | undefined>): Promise<Original | undefined> {
  if (!existsSync(path)) return undefined;
  const original = loaded.get(path)?.deref() ?? (await read());
  if (original) loaded.set(path, new WeakRef(original));
  return original;
}

const get = (key: string) => load(originals.pathOf(key), () => originals.get(key));

export function storeOriginal(summary: string, original: Original): Promise<void> {
  return withLock("originals", async () => {
    let nth = 0;
    while (existsSync(originals.pathOf(keyOf(summary, nth)))) nth++;
    await originals.put(keyOf(summary, nth), original, jsonPieces);
    loaded.set(originals.pathOf(keyOf(summary, nth)), new WeakRef(original));
  });
}

/** Every original that was given this very summary. */
export async function* originalsWith(summary: string, file: string): AsyncGenerator<Original> {
  // Earlier versions stored a second log's original under this key.
  const older = await get(`${file}\n${summary}`);
  if (older) yield older;
  for (let nth = 0; ; nth++) {
    const original = await get(keyOf(summary, nth));
    if (!original) return;
    yield original;
  }
}

/** An original names its log in its first field, so those of other logs are not read. */
async function logOf(path: string): Promise<unknown> {
  const handle = await open(path);
  const { buffer, bytesRead } = await handle.read().finally(() => handle.close());
  return tryParse(/"file":\s*("(?:[^"\\]|\\.)*")/.exec(buffer.toString("utf8", 0, bytesRead))?.[1] ?? "");
}

/** Every original of the log at this path, or of all logs. Damaged ones are left out. */
export async function* originalsAt(file?: string): AsyncGenerator<Original> {
  for (const path of await filesIn(originals.folder)) {
    if (!path.endsWith(".json") || (file && (await logOf(path)) !== file)) continue;
    const original = await load(path, async () => {
      const parsed = v.safeParse(OriginalSchema, tryParse(await readFile(path, "utf8")));
      return parsed.success ? parsed.output : undefined;
    });
    if (original) yield original;
  }
}
