// The sessions in sets, so that figures can be given for sessions that nothing was tuned on.
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { manifest, sessionPath } from "./shared.js";

/** Pairs of a name and the files. FOLDCHECK_EVAL_SESSIONS names a folder with further sessions. */
export async function listSessionSets() {
  const files = (await manifest()).map(({ file }) => sessionPath(file)).sort();
  const halve = (name, all) => [
    [`the tuning half of ${name}`, all.filter((_, index) => index % 2 === 0)],
    [`the held-out half of ${name}`, all.filter((_, index) => index % 2 === 1)],
  ];
  const folder = process.env.FOLDCHECK_EVAL_SESSIONS;
  const further = folder ? (await readdir(folder, { recursive: true })).filter((name) => name.endsWith(".jsonl")) : [];
  const others = further.sort().map((name) => join(folder, name));
  return [...halve("the shared sessions", files), ...(folder ? halve(folder, others) : [])];
}
