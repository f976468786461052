// Plain logs as they were before each fold. A stored original is never changed, and only the person removes one.
import { existsSync } from "node:fs";
import { open, readFile } from "node:fs/promises";
import * as v from "valibot";
import { tryParse } from "../../core/json.ts";
import { type Mark, readMark } from "../../core/session/transcript.ts";
import { writeAtomically } from "../../files/atomic.ts";
import { withLock } from "../../files/lock.ts";
import { filesIn, statOf } from "../../files/paths.ts";
import { isUnwritable, Store } from "../../files/store.ts";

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
const originals = new Store("originals", v.union([OriginalSchema, v.object({ isErased: v.literal(true) })]));
const makeKey = (summary: string, nth: number): string => (nth ? `${nth}\n${summary}` : summary);

/** What became of each fold, by its id: the `stamp` of the file that it wrote, or none once it has been undone. */
const rewrites = new Store("rewrites", v.object({ file: v.string(), stamp: v.optional(v.string()) }));

export function storeOriginal(summary: string, original: Original): Promise<void> {
  return withLock("originals", async () => {
    let nth = 0;
    while (existsSync(originals.pathOf(makeKey(summary, nth)))) nth++;
    await originals.put(makeKey(summary, nth), original);
  });
}

/** Leaves a file with no text in it, since later originals with the same summary are found by counting on from it. */
export const eraseOriginal = (path: string) => writeAtomically(path, JSON.stringify({ v: 1, isErased: true }));

/** A move keeps it, and any write changes it. */
function stampFile(file: string): string {
  const stats = statOf(file);
  return `${stats?.ino} ${stats?.mtimeMs} ${stats?.size}`;
}

/** The log has been written by then, so a full disk is no error. */
export const noteRewrite = (id: string, file: string, kind: "fold" | "undo"): Promise<void> =>
  rewrites.put(id, { file, stamp: kind === "fold" ? stampFile(file) : undefined }).catch((error) => {
    if (!isUnwritable(error)) throw error;
  });

/** Whether this is the very file that the original's fold wrote, and whether that fold has been undone. */
export async function traceRewrite({ mark }: Original, file: string) {
  const note = await rewrites.get(mark.id).catch(() => undefined);
  return { isSameFile: note?.stamp === stampFile(file), isUndone: !!note && !note.stamp };
}

/** Every original that was given this very summary. */
export async function* originalsWith(summary: string, file: string): AsyncGenerator<Original> {
  // Earlier versions stored a second log's original under this key.
  const older = await originals.get(`${file}\n${summary}`);
  if (older && "source" in older) yield older;
  for (let nth = 0; ; nth++) {
    const original = await originals.get(makeKey(summary, nth));
    if (!original) return;
    if ("source" in original) yield original;
  }
}

/** An original names its log in its first field, so those of other logs are not read. */
async function readLogPath(path: string): Promise<unknown> {
  const handle = await open(path);
  const { buffer, bytesRead } = await handle.read().finally(() => handle.close());
  return tryParse(/"file":\s*("(?:[^"\\]|\\.)*")/.exec(buffer.toString("utf8", 0, bytesRead))?.[1] ?? "");
}

/** Every original of the log at this path, or of all logs. Damaged ones are left out. */
export async function* originalsAt(file?: string): AsyncGenerator<Original> {
  for (const path of await filesIn(originals.folder)) {
    if (!path.endsWith(".json") || (file && (await readLogPath(path)) !== file)) continue;
    const parsed = v.safeParse(OriginalSchema, tryParse(await readFile(path, "utf8")));
    if (parsed.success) yield parsed.output;
  }
}
