// Reads a unified diff or a `*** Begin Patch` envelope, alone or inside a command or a script.
import { tryParse } from "../../core/json.ts";
import type { FileChange, FileEdit, Hunk } from "../../core/session/tool-use.ts";

// In a script the patch is a string literal, whose line ends are written `\n`.
const HEADER = /(?:\n|\\n)\*\*\* (Add File|Update File|Delete File|Move to): ([^\n]{1,400})/g;
const DIFF_HEADER = /^--- (?:a\/)?([^\t\n]+)(?:\t.*)?\n\+\+\+ (?:b\/)?([^\t\n]+)/gm;

export function readPatch(source: string): FileEdit {
  return {
    changes: source.includes("*** Begin Patch") ? inEnvelope(source) : inDiff(source),
    hunks: readHunks(source),
  };
}

const ESCAPED_PATCH = /(?<=")\*\*\* Begin Patch\\n[^"\\]*(?:\\.[^"\\]*)*/g;

function readHunks(source: string): Hunk[] {
  const patch = source.replace(ESCAPED_PATCH, (escaped) => `${tryParse(`"${escaped}"`) ?? ""}\n`);
  const [, ...files] = patch.split(/^(?:\*\*\* (?:Add|Update) File: |\+\+\+ (?:b\/)?)([^\t\n]+).*\n/m);
  return files.flatMap((body, index) => {
    if (index % 2 === 0) return [];
    const [changed = ""] = body.split(/^(?:\*\*\* (?:End Patch|Delete File)|--- \S|diff --git )/m);
    return changed.split(/^@@.*\n/m).flatMap((hunk) => {
      const side = (marks: RegExp) => (hunk.match(marks) ?? []).map((line) => line.slice(1)).join("\n");
      const [before, after] = [side(/^[ -].*/gm), side(/^[ +].*/gm)];
      return before === after ? [] : { path: files[index - 1]?.trim() ?? "", before, after };
    });
  });
}

function inEnvelope(source: string): FileChange[] {
  const changes: FileChange[] = [];
  HEADER.lastIndex = 0;
  for (let found = HEADER.exec(source); found; found = HEADER.exec(source)) {
    const [whole, action, rest = ""] = found;
    const path = whole.startsWith("\n") ? rest : (rest.split(/\\n|["`]/, 1)[0] ?? "");
    HEADER.lastIndex -= rest.length - path.length;
    const moved = action === "Move to" && changes.at(-1);
    if (moved) moved.kind = "deleted";
    const kind = action === "Delete File" ? "deleted" : action === "Update File" ? "edited" : "created";
    changes.push({ path: path.trim(), kind });
  }
  return changes;
}

function inDiff(source: string): FileChange[] {
  return [...source.matchAll(DIFF_HEADER)].map(([, before = "", after = ""]) =>
    after === "/dev/null"
      ? { path: before, kind: "deleted" }
      : { path: after, kind: before === "/dev/null" ? "created" : "edited" },
  );
}
