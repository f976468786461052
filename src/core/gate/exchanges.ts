// What the person said, each time with what they were answering, and what they left unanswered.
import { share } from "../lists.ts";
import { lazy } from "../memo.ts";
import type { Entry } from "../session/message.ts";
import { flatten } from "../text/words.ts";
import { termsIn } from "./vocabulary.ts";

const MAX_READ = 6000;

/** A text, with its index made on first use. */
export type IndexedText = ReturnType<typeof passage>;

export interface Exchange {
  said: IndexedText;
  /** The agent's question, plan or last words before it. */
  offer: IndexedText;
  isPlan: boolean;
  /** 0 for a pin or a note. */
  line: number;
}

export interface Exchanges {
  all: Exchange[];
  /** The agent's last words, if the person has said nothing since. */
  unanswered?: IndexedText;
}

/** A long text names its subject at the start, and asks its question at the end. */
function passage(whole: string, entry?: Entry) {
  const text = whole.length > MAX_READ ? `${whole.slice(0, MAX_READ / 2)}\n${whole.slice(-MAX_READ / 2)}` : whole;
  return {
    text,
    entry,
    terms: lazy(() => new Set(termsIn(text))),
    flat: lazy(() => flatten(whole.slice(0, 10 * MAX_READ))),
  };
}

/** `own` is what the person wrote outside the conversation: pins and notes. */
export function exchangesOf(history: readonly Entry[], own: readonly string[]): Exchanges {
  // Where the originals are gone, an earlier summary is all that tells what the person said.
  const carried = history.flatMap(({ isSummary, content }) => (isSummary ? content.split(/\n(?=- |#|\n)/) : []));
  const all = [...own, ...carried].map(
    (text): Exchange => ({ said: passage(text), offer: passage(""), isPlan: false, line: 0 }),
  );
  let reply: Entry | undefined;
  for (const entry of history.filter(({ isSummary }) => !isSummary)) {
    const { role, content, typed, approvedPlan, question = "", line } = entry;
    if (role === "assistant" && content.trim()) reply = entry;
    if (typed === undefined && approvedPlan === undefined) continue;
    const offer = passage(approvedPlan ?? `${reply?.content ?? ""}\n${question}`);
    all.push({ said: passage(typed ?? "", entry), offer, isPlan: approvedPlan !== undefined, line });
    if (role === "user") reply = undefined;
  }
  return { all, unanswered: reply && passage(reply.content, reply) };
}

/** The share of the terms that the passages hold between them. */
export const covers = (terms: readonly string[], passages: readonly IndexedText[]): number =>
  share(terms, (term) => passages.some((each) => each.terms().has(term)));
