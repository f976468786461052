// The files that the history changed, through edit tools, patches and shell commands.
import { editOf, type FileChange } from "../session/tool-use.ts";
import { isAbsolute, within } from "../text/paths.ts";
import { shellWrites } from "./shell-writes.ts";
import { hasSucceeded, type Step } from "./steps.ts";

export interface ChangedFile extends FileChange {
  /** Its last change. Absent if that came before the history. */
  step?: Step;
  /** It is temporary or generated, and no part of the work. */
  isScratch: boolean;
}

const TEMPORARY = /^(?:\/private)?\/(?:tmp|var\/folders|var\/tmp)\/|[\\/]AppData[\\/]Local[\\/]Temp[\\/]/i;
const DRIVE = /^([A-Za-z]):[\\/]/;
const GENERATED = /(?:^|\/)(?:node_modules|__pycache__|\.git|\.cache)(?:\/|$)|\.(?:log|bak|tmp|pid)$/;

/** What one step changed. */
export function changesOf(step: Step): (FileChange & { byShell: boolean })[] {
  const edits = hasSucceeded(step) ? (editOf(step.action)?.changes ?? []) : [];
  return [...edits, ...findWrites(step)]
    .map(({ path, kind }, index) => ({ path: path.replace(/^\.[\\/]/, ""), kind, byShell: index >= edits.length }))
    .filter(({ path }) => path && path.length <= 400 && !path.includes("\n"));
}

function findWrites({ action, result }: Step): FileChange[] {
  if (action.kind !== "command" || !result || result.status === "refused") return [];
  let writes = shellWrites(action.command);
  if (writes.length && result.status === "failed") {
    // A line that ran and then failed, as `sed -i … && npm test` does, still made the changes before the failure.
    const output = result.output.slice(0, 2000);
    const ran = result.exitCode !== undefined && !/no such file|permission denied|not permitted/i.test(output);
    const crashed = /^Traceback \(/m.test(output);
    writes = writes.filter(
      ({ program, followed, byScript }) =>
        ran && followed && !output.includes(`${program}: `) && !(byScript && crashed),
    );
  }
  return writes.map(({ path, kind }) => ({ path: within(action.folder ?? "", path), kind }));
}

/** In the order of their last change. `earlier` are those that were changed before the history starts. */
export function changedFiles(steps: readonly Step[], earlier: readonly FileChange[] = []): ChangedFile[] {
  const files = new Map<string, ChangedFile>(earlier.map((file) => [file.path, { ...file, isScratch: false }]));
  for (const step of steps) {
    for (const { path, kind, byShell } of changesOf(step)) {
      const before = files.get(path);
      const isScratch = before?.isScratch !== false && looksLikeScratch(path, byShell, step.entry.tools?.project);
      files.delete(path);
      files.set(path, {
        path,
        kind: kind === "edited" && before?.kind === "created" ? "created" : kind,
        step,
        isScratch,
      });
    }
  }
  const changed = mergeSpellings(files);
  // A folder that was removed and has files in it again is not gone.
  const refilled = new Map(
    changed.flatMap(({ path, kind }, index) => (kind === "deleted" ? [] : [[path.replace(/\/[^/]*$/, ""), index]])),
  );
  return changed.filter(
    ({ path, kind, isScratch }, index) => !(kind === "deleted" && (isScratch || (refilled.get(path) ?? 0) > index)),
  );
}

/** A project can itself lie in the temporary folder. Where its place is unknown, only the shell's files are doubted. */
function looksLikeScratch(path: string, byShell: boolean, project: string | undefined): boolean {
  if (byShell && GENERATED.test(path)) return true;
  if (!TEMPORARY.test(path)) return false;
  const plain = (spelling: string) => spelling.replace(/^\/private\//, "/").replaceAll("\\", "/");
  return project ? !plain(path).startsWith(`${plain(project).replace(/\/$/, "")}/`) : byShell;
}

/** Windows ignores case and takes either slash, and Git Bash writes `C:\` as `/c/`. */
const windowsSpelling = (path: string): string => path.replace(DRIVE, "/$1/").replaceAll("\\", "/").toLowerCase();

/** Lists a file once, however it was named: in any of Windows' ways, or also by a relative path with a folder in it. */
function mergeSpellings(files: Map<string, ChangedFile>): ChangedFile[] {
  const onDrives = [...files.keys()].filter((path) => DRIVE.test(path));
  const plain = onDrives.length ? windowsSpelling : (path: string) => path;
  const shown = new Map([...files.keys(), ...onDrives].map((path) => [plain(path), path]));
  const absolute = new Map<string, string>();
  const hasRelative = [...shown.keys()].some((path) => path.includes("/") && !isAbsolute(path));
  for (const path of hasRelative ? [...shown.keys()].filter(isAbsolute) : []) {
    for (let at = path.indexOf("/"); at < path.lastIndexOf("/"); at = path.indexOf("/", at + 1)) {
      const ending = path.slice(at + 1);
      if (shown.has(ending)) absolute.set(ending, absolute.has(ending) ? ending : path);
    }
  }
  const merged = new Map<string, ChangedFile>();
  for (const file of files.values()) {
    const key = absolute.get(plain(file.path)) ?? plain(file.path);
    merged.delete(key);
    merged.set(key, { ...file, path: shown.get(key) ?? file.path });
  }
  return [...merged.values()];
}
