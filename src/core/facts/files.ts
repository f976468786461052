// The files that the history changed, through edit tools, patches and shell commands.
import { object, text } from "../json.ts";
import { neutralise } from "../summary/quote.ts";
import { type Call, commandsOf, editedPath, exitCodeOf, hasSucceeded } from "./calls.ts";
import type { Fact, Source } from "./fact.ts";
import { makeFact, sourceOf } from "./make.ts";
import { type Change, patchedFiles } from "./patches.ts";
import { isAbsolute, within, writesIn } from "./writes.ts";

interface State {
  deleted: boolean;
  source?: Source;
  /** Only shell commands touched it, and it is temporary or generated. */
  scratch: boolean;
}

const SCRATCH =
  /^(?:\/private)?\/(?:tmp|var\/folders|var\/tmp)\/|(?:^|\/)(?:node_modules|__pycache__|\.git|\.cache)(?:\/|$)|\.(?:log|bak|tmp|pid)$/;

/** In the order of their last change. */
export function fileFacts(calls: Call[], carried: Fact[]): Fact[] {
  const files = new Map<string, State>();
  for (const { text, state, source } of carried) files.set(text, { deleted: !!state, source, scratch: false });
  const note = ({ path, deleted }: Change, call: Call, byShell: boolean) => {
    const name = path.startsWith("./") ? path.slice(2) : path;
    if (!name || name.length > 400 || name.includes("\n")) return;
    const scratch = byShell && (files.get(name)?.scratch ?? SCRATCH.test(name));
    files.delete(name);
    files.set(name, { deleted, source: sourceOf(call.entry, call.turn), scratch });
  };
  for (const call of calls) {
    if (!call.result) continue;
    const edits = editsBy(call);
    if (edits.length && hasSucceeded(call)) for (const change of edits) note(change, call, false);
    for (const change of shellWritesBy(call)) note(change, call, true);
  }
  const changed = [...mergeSpellings(files)];
  // A folder that was removed and has files in it again is not gone.
  const refilled = new Map(
    changed.flatMap(([path, { deleted }], index) => (deleted ? [] : [[path.replace(/\/[^/]*$/, ""), index]])),
  );
  return changed
    .filter(([path, { scratch, deleted }], index) => !(deleted && (scratch || (refilled.get(path) ?? 0) > index)))
    .map(([path, { deleted, source, scratch }]) =>
      makeFact("file", neutralise(path.trim()), { state: deleted ? "deleted" : undefined, source, mustKeep: !scratch }),
    );
}

function editsBy(call: Call): Change[] {
  const path = editedPath(call);
  if (path) return [{ path, deleted: /delete|remove/i.test(call.name) }];
  const { source, destination } = object(call.args);
  if (!destination || !/move|rename/i.test(call.name)) return patchedFiles(call);
  return [
    { path: text(source), deleted: true },
    { path: text(destination), deleted: false },
  ];
}

function shellWritesBy(call: Call): Change[] {
  const { result } = call;
  let writes = commandsOf(call).flatMap(writesIn);
  if (!writes.length || !result) return [];
  if (!hasSucceeded(call)) {
    // A line that ran and then failed, as `sed -i … && npm test` does, still made the changes before the failure.
    const output = result.content.slice(0, 2000);
    const ran = exitCodeOf(result) !== undefined && !/no such file|permission denied|not permitted/i.test(output);
    writes = writes.filter(({ program, followed }) => ran && followed && !output.includes(`${program}: `));
  }
  const { workdir, dir_path, directory, cwd } = object(call.args);
  const folder = text(workdir ?? dir_path ?? directory ?? cwd);
  return writes.map(({ path, deleted }) => ({ path: within(folder, path), deleted }));
}

/** Lists a file once if it was named both by its absolute path and by a relative one with a folder in it. */
function mergeSpellings(files: Map<string, State>): Map<string, State> {
  const absolute = new Map<string, string>();
  if (![...files.keys()].some((path) => path.includes("/") && !isAbsolute(path))) return files;
  for (const path of [...files.keys()].filter(isAbsolute)) {
    for (let at = path.indexOf("/"); at < path.lastIndexOf("/"); at = path.indexOf("/", at + 1)) {
      const ending = path.slice(at + 1);
      if (files.has(ending)) absolute.set(ending, absolute.has(ending) ? ending : path);
    }
  }
  const merged = new Map<string, State>();
  for (const [path, state] of files) {
    const name = absolute.get(path) ?? path;
    merged.delete(name);
    merged.set(name, state);
  }
  return merged;
}
