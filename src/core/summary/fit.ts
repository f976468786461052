// Fits the must-keep facts into a number of characters. They are shortened before any is dropped, and pins last.
import type { Fact, FactKind } from "../facts/fact.ts";
import { isLegend } from "../record/legend.ts";
import { clip } from "../record/quote.ts";
import { heading, type SectionName, SOME_LEFT_OUT } from "../record/sections.ts";
import { factBullet } from "./fact-bullet.ts";

export type Bullets = Map<SectionName, string[]>;

/** A sentence or two. Anything shorter would no longer say what was asked. */
const SHORTEST = 140;
/** Of the room, how much each kind gets relative to the others when some facts have to go. */
const SHARES: Partial<Record<FactKind, number>> = { note: 100, supplied: 100, words: 6, task: 3 };

export const headingSize = (name: SectionName): number => heading(name).length + 2;

export function sizeOf(bullets: Bullets): number {
  let size = 0;
  for (const [name, items] of bullets) size += items.reduce((sum, item) => sum + item.length + 1, headingSize(name));
  return size;
}

/** The facts as they are, if they fit. */
export function fitWhole(facts: Fact[], room: number): Bullets | undefined {
  if (facts.reduce((sum, { text }) => sum + text.length, 0) > room) return undefined;
  const bullets = bulletsOf(facts);
  return sizeOf(bullets) <= room ? bullets : undefined;
}

export function fitFacts(facts: Fact[], room: number): Bullets {
  const pins = facts.filter(({ kind }) => kind === "pin");
  const pinned = fitWhole(pins, room);
  if (!pinned) return squeeze(pins, room);
  const others = facts.filter(({ kind }) => kind !== "pin");
  const left = room - sizeOf(pinned);
  return new Map([...pinned, ...(fitWhole(others, left) ?? squeeze(others, left))]);
}

function bulletsOf(facts: Fact[]): Bullets {
  const bullets: Bullets = new Map();
  for (const fact of facts) {
    const items = bullets.get(fact.kind) ?? [];
    items.push(factBullet(fact));
    bullets.set(fact.kind, items);
  }
  return bullets;
}

/** A path is useless in part, so it stays whole. A question is context, and goes before the person's words do. */
function shorten(fact: Fact, length: number): Fact {
  const keepsQuestion = length > SHORTEST && fact.text.length + (fact.question?.length ?? 0) <= length;
  return {
    ...fact,
    text: fact.kind === "file" || fact.text.length <= length ? fact.text : clip(fact.text, length).text,
    question: keepsQuestion ? fact.question : undefined,
  };
}

/** Keeps as many facts as fit at their shortest, then cuts only the longest, and those as little as it can. */
function squeeze(facts: Fact[], room: number): Bullets {
  const ranked = byImportance(facts);
  let kept = choose(ranked, room);
  if (kept.size < facts.length) kept = choose(ranked, room, SOME_LEFT_OUT.length + 1);
  const chosen = facts.filter((fact) => kept.has(fact));
  const incomplete = new Set<SectionName>(facts.filter((fact) => !kept.has(fact)).map(({ kind }) => kind));
  const render = (length: number) => {
    const bullets = bulletsOf(chosen.map((fact) => shorten(fact, length)));
    for (const name of incomplete) bullets.get(name)?.push(SOME_LEFT_OUT);
    return bullets;
  };
  let fits = SHORTEST;
  for (let step = 2 ** Math.ceil(Math.log2(Math.max(room, 1))); step >= 8; step /= 2) {
    if (sizeOf(render(fits + step)) <= room) fits += step;
  }
  return render(fits);
}

function choose(ranked: Fact[], room: number, noticeSize = 0): Set<Fact> {
  const kept = new Set<Fact>();
  const opened = new Set<FactKind>();
  let left = room;
  for (const fact of ranked) {
    const overhead = opened.has(fact.kind) ? 1 : 1 + headingSize(fact.kind) + noticeSize;
    if (overhead + Math.min(fact.text.length, SHORTEST / 2) > left) continue;
    const size = overhead + factBullet(shorten(fact, SHORTEST)).length;
    if (size > left) continue;
    left -= size;
    kept.add(fact);
    opened.add(fact.kind);
  }
  return kept;
}

/** Kinds take turns by their shares. Within one, the first request and then the newest lead; a bare "ok" trails. */
function byImportance(facts: Fact[]): Fact[] {
  const goal = facts.find(({ kind }) => kind === "words");
  const seen = new Map<FactKind, number>();
  const ranked = facts.toReversed().map((fact) => {
    const age = (seen.get(fact.kind) ?? 0) + 1;
    seen.set(fact.kind, age);
    const isBare = fact.kind === "words" && age > 1 && /^[ -~]{0,12}$/.test(fact.text);
    return {
      fact,
      rank: fact === goal || isLegend(fact) ? 0.1 : age / (SHARES[fact.kind] ?? 1) + (isBare ? facts.length : 0),
    };
  });
  return ranked.sort((a, b) => a.rank - b.rank).map(({ fact }) => fact);
}
