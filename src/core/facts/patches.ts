// The files that a patch changes, whether it is a tool's argument or sits inside a shell command or a script.
import { isObject, strings, text } from "../json.ts";
import type { Call } from "./calls.ts";

export interface Change {
  path: string;
  deleted: boolean;
}

// In a script the patch is a string literal, whose line ends are written `\n`.
const HEADER = /(?:\n|\\n)\*\*\* (Add File|Update File|Delete File|Move to): ([^\n]{1,400})/g;
const DIFF_HEADER = /^--- (?:a\/)?([^\t\n]+).*\n\+\+\+ (?:b\/)?([^\t\n]+)/gm;

export function patchedFiles({ name, args }: Call): Change[] {
  const given = isObject(args)
    ? (args.input ?? args.patchText ?? args.patch ?? args.diff ?? args.command ?? args.cmd ?? args.code)
    : args;
  const source = Array.isArray(given) ? strings(given).join("\n") : text(given);
  if (source.length < 30) return [];
  const isPatchTool = /patch|diff/i.test(name);
  if (!isPatchTool && !/apply_?patch|git apply|\bpatch -p/.test(source.slice(0, 300) + source.slice(-300))) return [];
  return source.includes("*** Begin Patch") ? inEnvelope(source) : inDiff(source);
}

function inEnvelope(source: string): Change[] {
  const changes: Change[] = [];
  HEADER.lastIndex = 0;
  for (let found = HEADER.exec(source); found; found = HEADER.exec(source)) {
    const [whole, action, rest = ""] = found;
    const path = whole.startsWith("\n") ? rest : (rest.split(/\\n|["`]/, 1)[0] ?? "");
    HEADER.lastIndex -= rest.length - path.length;
    const moved = action === "Move to" && changes.at(-1);
    if (moved) moved.deleted = true;
    changes.push({ path: path.trim(), deleted: action === "Delete File" });
  }
  return changes;
}

function inDiff(source: string): Change[] {
  return [...source.matchAll(DIFF_HEADER)].map(([, before = "", after = ""]) =>
    after === "/dev/null" ? { path: before, deleted: true } : { path: after, deleted: false },
  );
}
