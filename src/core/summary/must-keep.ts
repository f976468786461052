// Puts the must-keep facts on the sheet. They are shortened before any is dropped, and pins give way last.
import type { Fact, FactKind } from "../facts/fact.ts";
import { isLegend } from "../record/legend.ts";
import { clip } from "../record/quote.ts";
import { SOME_LEFT_OUT } from "../record/sections.ts";
import { factBullet } from "./fact-bullet.ts";
import type { Sheet, Slot } from "./sheet.ts";

export type FactSlots = Map<Fact, Slot>;

/** A sentence or two. Anything shorter would no longer say what was asked. */
const SHORTEST = 140;
/** Of the room, how much each kind gets relative to the others when some facts have to go. */
const SHARES: Partial<Record<FactKind, number>> = { note: 100, supplied: 100, words: 6, task: 3 };

/** Whether all of them fit as they are. If not, the sheet is left half filled. */
export const putWhole = (sheet: Sheet, slots: FactSlots): boolean =>
  [...slots].every(([fact, slot]) => sheet.put(slot, factBullet(fact)));

/** Keeps as many facts as fit at their shortest, and then gives back to each as much as there is room for. */
export function putSqueezed(sheet: Sheet, slots: FactSlots, reserve: number): void {
  const put = (fact: Fact, length: number) => {
    const slot = slots.get(fact);
    return !!slot && sheet.room > 0 && sheet.put(slot, factBullet(shorten(fact, length)));
  };
  const facts = [...slots.keys()];
  for (const pin of facts.filter(({ kind }) => kind === "pin")) if (!put(pin, pin.text.length)) put(pin, SHORTEST);
  sheet.within(sheet.room - reserve - SOME_LEFT_OUT.length, () => {
    const kept = byImportance(facts.filter(({ kind }) => kind !== "pin")).filter((fact) => put(fact, SHORTEST));
    const longest = kept.reduce((most, { text }) => Math.max(most, text.length), 0);
    for (let length = 2 * SHORTEST; length < 4 * Math.max(longest, SHORTEST); length *= 2) {
      for (const fact of kept) put(fact, length);
    }
  });
  for (const name of ["pin", "note", "supplied", "file", "task"] as const) {
    const list = [...slots.values()].filter(({ section }) => section === name);
    if (list.some(({ bullet }) => bullet) && list.some(({ bullet }) => !bullet))
      sheet.put(sheet.add(name), SOME_LEFT_OUT);
  }
}

/** A path is useless in part, so it stays whole. A question is context, and goes before the person's words do. */
function shorten(fact: Fact, length: number): Fact {
  const keepsQuestion = length > SHORTEST && fact.text.length + (fact.question?.length ?? 0) <= length;
  return {
    ...fact,
    text: fact.kind === "file" || fact.text.length <= length ? fact.text : clip(fact.text, length),
    question: keepsQuestion ? fact.question : undefined,
  };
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
