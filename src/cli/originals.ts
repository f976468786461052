import { resolve } from "node:path";
import { InputError } from "../core/errors.ts";
import { formatAge, plural } from "../core/format.ts";
import { findLeftovers, listOriginals, removeLeftovers, saveOriginal } from "../engine/clean.ts";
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

/** Only lists what it would remove, unless it is told to delete. */
export const clean: RunCommand = async ([given], flags) => {
  const log = given && (await canonical(given));
  const isDeleting = !!flags.delete;
  const leftovers = await (isDeleting ? removeLeftovers : findLeftovers)(log);
  const json = leftovers.map(({ file, originals, bytes }) => ({ file, originals, bytes, removed: isDeleting }));
  if (!json.length) return { json, lines: [log ? "No original of this log is stored." : "Nothing is left over."] };
  const lines = json.map(({ file, originals, bytes }) =>
    [file, plural(bytes, "byte"), originals && plural(originals, "original")].filter(Boolean).join("  "),
  );
  const warning = json.some(({ originals }) => originals)
    ? " Without its originals a log's compactions cannot be undone, even if the log has only been moved."
    : "";
  return { json, lines: [...lines, isDeleting ? "Removed." : `Nothing was removed; --delete does that.${warning}`] };
};
