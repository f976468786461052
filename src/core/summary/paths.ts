// Writes a long folder once, where repeating it in every changed file would crowd out other things.

import type { Fact } from "../facts/fact.ts";
import { makeFact } from "../facts/make.ts";
import { countEach } from "../lists.ts";
import { LEGEND, MARK } from "../record/legend.ts";
import { baseName, filesIn } from "../text/paths.ts";

/** The facts as they are written: unchanged, unless a folder's name takes over `worthwhile` characters in all. */
export function withShortPaths(facts: Fact[], worthwhile: number): Fact[] {
  const savings = new Map<string, number>();
  const files = facts.filter(({ kind }) => kind === "file");
  const names = countEach(files.map(({ text }) => baseName(text)));
  const foldersOf = new Map(files.map((fact) => [fact, foldersIn(fact.text, names.get(baseName(fact.text)) !== 1)]));
  for (const folder of [...foldersOf.values()].flat()) {
    savings.set(folder, (savings.get(folder) ?? -LEGEND.length - folder.length) + folder.length - MARK.length);
  }
  const [folder, saved] = [...savings].reduce((best, next) => (next[1] > best[1] ? next : best), ["", 0]);
  if (saved <= worthwhile) return facts;
  const shorten = (fact: Fact) =>
    foldersOf.get(fact)?.includes(folder) ? { ...fact, text: MARK + fact.text.slice(folder.length) } : fact;
  return [makeFact("file", LEGEND + folder), ...facts.map(shorten)];
}

/** The folders that can be left out of a path. The gate must still know the file, and tell it from a namesake. */
function foldersIn(path: string, hasNamesake: boolean): string[] {
  if (filesIn(path)[0]?.text !== path) return [];
  return [...path.matchAll(/\//g)].slice(0, hasNamesake ? -1 : undefined).map(({ index }) => path.slice(0, index));
}
