// Files that are read whole: JSON documents, and other programs' settings.
import { readFile, stat } from "node:fs/promises";
import { InputError } from "../core/errors.ts";
import { type Json, object, tryParse } from "../core/json.ts";
import { shareWhilePending } from "../core/share.ts";
import { type OpenFile, withFile } from "./open-file.ts";
import { isMissing } from "./paths.ts";

const MAX_DOCUMENT_BYTES = 256 * 2 ** 20;

export async function readDocument(file: string): Promise<Buffer> {
  if ((await stat(file)).size > MAX_DOCUMENT_BYTES) {
    throw new InputError(`${file} is larger than 256 MiB, the most that Foldcheck reads as one document.`);
  }
  return readFile(file);
}

export const readText = async (file: string): Promise<string> => new TextDecoder().decode(await readDocument(file));

const wholeText = ({ size, read }: OpenFile): string =>
  size > MAX_DOCUMENT_BYTES ? "" : new TextDecoder().decode(read(0, size));

/** Empty if the file is missing or unreadable. */
export const readSettingsText = async (file: string): Promise<string> =>
  isMissing(file) ? "" : withFile(file, wholeText).catch(() => "");

/** Another program's settings. Missing or unreadable ones count as empty. */
export const readSettings = async (file: string): Promise<Json> =>
  object(tryParse((await readSettingsText(file)) || "{}"));

/** The same for a program that allows comments in them. */
export const readCommentedSettings = shareWhilePending(async (file): Promise<Json> => {
  const source = await readSettingsText(file);
  return source ? object((await import("jsonc-parser")).parse(source)) : {};
});

/** For settings that many sessions ask for at once. The result must not be changed. */
export const readSharedSettings = shareWhilePending(readSettings);
