// We never write the database. Our folds and undos of a session are in a file beside it, which our plug-in follows.
import { readFile } from "node:fs/promises";
import * as v from "valibot";
import { InputError } from "../../core/errors.ts";
import { isObject, type Json, object, tryParse } from "../../core/json.ts";
import type { SideFileChange } from "../agent.ts";

const VERSION = 1;

/** A stored format: add fields, never change one. */
const ChangeSchema = v.looseObject({
  /** The mark, which says whether this is an undo. */
  foldcheck: v.custom<Json>(isObject),
  time: v.number(),
  /** The newest message, if it awaited a reply. That request may have left already, though its reply is stored later. */
  unanswered: v.optional(v.string()),
  summary: v.optional(v.string()),
  /** The id of the last entry that the summary replaces. */
  through: v.optional(v.string()),
});
export type StoredChange = v.InferOutput<typeof ChangeSchema>;

const ContentSchema = v.looseObject({
  /** Oldest first. */
  changes: v.array(ChangeSchema),
  /** What is put back after each of the agent's own compactions, by that compaction's id. */
  records: v.record(v.string(), v.string()),
});
export type SideContent = v.InferOutput<typeof ContentSchema>;

export const NO_CHANGES: SideContent = { changes: [], records: {} };

export interface SideFile extends SideContent {
  path: string;
  /** As it was read, if it exists. */
  source?: string;
}

export const sideFilePath = (database: string, session: string): string => `${database}.${session}.foldcheck.json`;

export function parseSideFilePath(path: string): { database: string; session: string } | undefined {
  const [, database, session] = /^(.*)\.(ses_\w+)\.foldcheck\.json$/s.exec(path) ?? [];
  return database && session ? { database, session } : undefined;
}

export async function readSideFile(database: string, session: string): Promise<SideFile> {
  const path = sideFilePath(database, session);
  const source = await readFile(path, "utf8").catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "ENOENT") throw error;
    return undefined;
  });
  if (source === undefined) return { path, ...NO_CHANGES };
  const stored = object(tryParse(source));
  if (Number(stored.v) > VERSION)
    throw new InputError(`${path} has format version ${stored.v}, which needs a newer Foldcheck.`);
  const parsed = v.safeParse(ContentSchema, stored);
  if (parsed.success) return { ...parsed.output, path, source };
  throw new InputError(`${path} is damaged. Move it away to carry on with the session's whole history.`);
}

/** The file only grows, so its size tells the plug-in of a change. */
export function extendSideFile({ path, source, ...content }: SideFile, more: Partial<SideContent>): SideFileChange {
  const changes = [...content.changes, ...(more.changes ?? [])];
  const records = { ...content.records, ...more.records };
  const text = `${JSON.stringify({ ...content, v: VERSION, changes, records }, null, 2)}\n`;
  return { sideFile: path, text, was: source };
}
