// What a piece of text is worth to the next steps, going by the session alone: the names in it that were used lately.
import type { Entry } from "../session/message.ts";
import { argumentText } from "../text/call-text.ts";

/** A name, with what it is worth to have it in the summary once more. */
export interface Name {
  worth: number;
}

const WORD = /[A-Za-z_][\w-]{4,80}/g;
/** Unlike a word of the language, a name has a capital, a digit or a joiner inside. */
const IS_NAME = /[a-z][A-Z]|[\d_-]/;
const ESCAPE = /\\[nt]/g;
/** How much a use counts, by who made it. */
const WEIGHTS = { said: 8, call: 8, output: 0.3 };
/** After so many replies, a use counts half. */
const HALF_LIFE = 12;
/** A name that is everywhere is not needed a hundred times as much as one that was used once. */
const DAMPING = 0.85;
/** Older messages are not looked at. */
const RECENT_REPLIES = 400;
const LONGEST_READ = 60_000;

export const findNames = (text: string): string[] =>
  [...new Set(text.match(WORD))].filter((word) => IS_NAME.test(word));

/** From 1 for the newest reply down towards 0, slowly enough that what is old and often used still counts. */
export const fade = (age: number): number => 1 / (1 + age / HALF_LIFE);

export interface Weights {
  names: Map<string, Name>;
  /** How many replies came after a message. */
  ages: Map<Entry, number>;
}

/** `wanted` is what the person asked for last, or named as the focus. It counts as if it had just been said. */
export function weighNames(entries: readonly Entry[], wanted: string): Weights {
  const names = new Map<string, Name>();
  const ages = new Map<Entry, number>();
  const count = (text: string, worth: number) => {
    for (const word of findNames(text.slice(0, LONGEST_READ))) {
      const name = names.get(word);
      if (name) name.worth += worth;
      else names.set(word, { worth });
    }
  };
  count(wanted, WEIGHTS.said);
  let age = 0;
  for (const entry of entries.toReversed()) {
    ages.set(entry, age);
    if (age < RECENT_REPLIES && !entry.isSummary) {
      const isSaid = entry.role === "assistant" || entry.typed;
      count(entry.typed || entry.content, fade(age) * (isSaid ? WEIGHTS.said : WEIGHTS.output));
      for (const call of entry.toolCalls ?? [])
        count(argumentText(call).replace(ESCAPE, " "), fade(age) * WEIGHTS.call);
    }
    if (entry.role === "assistant") age++;
  }
  for (const name of names.values()) name.worth **= DAMPING;
  return { names, ages };
}
