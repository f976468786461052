// The files that a script inside a command writes, in Python, JavaScript, Ruby or PowerShell's .NET calls.

/** A string literal or a variable. */
const TARGET = String.raw`(r?"[^"\n]{1,300}"|r?'[^'\n]{1,300}'|\$?\w{1,60})`;
const WRITES = new RegExp(
  [
    String.raw`\bopen\(\s{0,8}${TARGET},\s{0,8}(?:mode=)?["'][wax]`,
    String.raw`\bPath\(${TARGET}\)\.write_(?:text|bytes)\(`,
    String.raw`\b(\w{1,60})\.(?:write_(?:text|bytes)\(|open\(["'][wax])`,
    String.raw`\b(?:(?:write|append)File(?:Sync)?|(?:File|Bun)\.write|(?:Write|Append)All(?:Text|Lines|Bytes))\(\s{0,8}${TARGET}\s{0,8},`,
  ].join("|"),
  "g",
);
const ASSIGNMENT =
  /(?<![\w.$])(\$?\w{1,60}) ?= ?(?:(?:pathlib\.)?Path\(r?(["'])([^"'\n]{1,300})\2\)|r?(["'])([^"'\n]{1,300})\4)?(?=( ?[\n;]|$)?)/g;
const LONGEST_SCRIPT = 50_000;
const MOST_WRITES = 50;

/** Only paths that are written out are seen, at the write itself or in the variable's latest assignment. */
export function scriptWrites(whole: string): string[] {
  const script = whole.slice(0, LONGEST_SCRIPT);
  const writes = [...script.matchAll(WRITES)].slice(0, MOST_WRITES);
  const assignments = writes.length ? [...script.matchAll(ASSIGNMENT)] : [];
  return writes.flatMap((write) => {
    const target = write.slice(1).find(Boolean) ?? "";
    if (/["']$/.test(target)) return target.replace(/^r?["']|["']$/g, "");
    const [, , , wrapped, , plain, lineEnd] =
      assignments.findLast((assignment) => assignment[1] === target && assignment.index < write.index) ?? [];
    return lineEnd === undefined ? [] : (wrapped ?? plain ?? []);
  });
}
