import { InputError, messageOf } from "./errors.ts";

const CAUSES: Record<string, string> = {
  ENOENT: "it does not exist",
  ENOTDIR: "it does not exist",
  EISDIR: "it is a folder",
  EACCES: "permission was denied",
  EPERM: "permission was denied",
  EROFS: "the disk is read-only",
  ENOSPC: "the disk is full",
  EDQUOT: "the disk quota is used up",
  EFBIG: "the file may not grow any larger",
  ELOCKED: "another Foldcheck process is still writing to it",
};

/** An error as a sentence for the person. `file` is named if the error names none. */
export function explain(error: unknown, file = "the file"): string {
  const { code = "", path = file, syscall } = error as NodeJS.ErrnoException;
  if (syscall === "watch" && (code === "ENOSPC" || code === "EMFILE")) {
    return `Cannot watch ${path}: the system's limit on file watchers has been reached.`;
  }
  return error instanceof InputError || !CAUSES[code] ? messageOf(error) : `Cannot use ${path}: ${CAUSES[code]}.`;
}
