import type { Entry } from "../session/message.ts";
import type { Fact, FactKind, FactSource } from "./fact.ts";

export const sourceOf = ({ id, line, session }: Entry, turn: number): FactSource => ({
  entryId: id,
  line,
  ...(session && { session }),
  turn,
});

/** A must-keep fact unless `more` says otherwise. `text` has been neutralised. Equal facts get equal ids. */
export function makeFact(kind: FactKind, text: string, more: Partial<Fact> = {}): Fact {
  return {
    id: `${kind}-${hash(more.question ? `${more.question}\n${text}` : text)}`,
    kind,
    text,
    mustKeep: true,
    ...more,
  };
}

/** Two FNV-style hashes side by side, since one of 32 bits would collide among some thousand facts. */
function hash(text: string): string {
  let low = 0x811c9dc5 | 0;
  let high = text.length;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    low = Math.imul(low ^ code, 0x01000193);
    high = Math.imul(high ^ (high >>> 15) ^ code, 0x5bd1e995);
  }
  return `${(low >>> 2).toString(36)}-${(high >>> 2).toString(36)}`;
}

/** Each fact once, where it last came up: a rule that is repeated is in force again. */
export function latestOfEach(facts: Fact[]): Fact[] {
  const byId = new Map<string, Fact>();
  for (const fact of facts) {
    byId.delete(fact.id);
    byId.set(fact.id, fact);
  }
  return [...byId.values()];
}
