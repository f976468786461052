import { resolve } from "node:path";
import { InputError } from "../core/errors.ts";
import { formatAge, plural } from "../core/format.ts";
import { listOriginals, saveOriginal } from "../engine/compact.ts";
import { canonical } from "../engine/status.ts";
import type { RunCommand } from "./command.ts";

/** FILE is a path here, and need not exist: the log may be gone. */
export const originals: RunCommand = async ([file], flags) => {
  const { save: id, to: target } = flags;
  if (!id !== !target) throw new InputError("--save and --to go together.");
  if (id && target) {
    await saveOriginal(id, target);
    return { json: { file: resolve(target) }, lines: [`Written to ${resolve(target)}.`] };
  }
  const json = await listOriginals(file && (await canonical(file)));
  const lines = json.map(
    (each) => `${each.id}  ${formatAge(each.time, Date.now())}  ${plural(each.bytes, "byte")}  ${each.file}`,
  );
  return { json, lines: lines.length ? lines : ["No original is stored."] };
};
