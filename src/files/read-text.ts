import { InputError } from "../core/errors.ts";
import { readDocument } from "./documents.ts";

/** A summary or a brief that the person saved. In another encoding it would be garbled, so that is an error. */
export async function readUtf8(file: string): Promise<string> {
  const bytes = await readDocument(file);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes).replaceAll("\r\n", "\n");
  } catch {
    throw new InputError(`${file} is not UTF-8 text. Save it as UTF-8.`);
  }
}
