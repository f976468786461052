// What the person said, each time with what they were answering, and what they left unanswered or refused.

import { positionsOf } from "../lists.ts";
import { lazy } from "../memo.ts";
import type { Entry } from "../session/message.ts";
import { flatten } from "../text/words.ts";
import { termsIn } from "./vocabulary.ts";

const MAX_READ = 6000;
const MAX_OFFER = 4500;
const MAX_RELATED = 100;

/** A text, with its index made on first use. */
export interface Passage {
  text: string;
  entry?: Entry;
  terms(): Set<string>;
  flat(): string;
}

export interface Exchange {
  said: Passage;
  /** The agent's question, plan or last words before it. */
  offer: Passage;
  isPlan: boolean;
}

export interface Exchanges {
  all: Exchange[];
  /** The exchanges that hold the rarest of these terms, oldest first. */
  about(terms: readonly string[]): Exchange[];
  /** The agent's last words, if the person has said nothing since. */
  unanswered?: Passage;
  /** The newest plan, if the person turned it down. */
  refusedPlan?: Passage;
}

function passage(whole: string, entry?: Entry): Passage {
  const terms = lazy(() => new Set(termsIn(whole.slice(0, MAX_READ))));
  return { text: whole, entry, terms, flat: lazy(() => flatten(whole.slice(0, 10 * MAX_READ))) };
}

/** A long reply names its subject at the start, and asks its question at the end. */
const endsOf = (reply: string): string =>
  reply.length > MAX_OFFER ? `${reply.slice(0, MAX_OFFER / 3)}\n${reply.slice((-2 * MAX_OFFER) / 3)}` : reply;

/** `own` is what the person wrote outside the conversation: pins and notes. */
export function exchangesOf(history: readonly Entry[], own: readonly string[]): Exchanges {
  const all: Exchange[] = [];
  const plans = new Map<string | undefined, string>();
  let reply: Entry | undefined;
  let refusedPlan: Passage | undefined;
  for (const entry of history) {
    if (entry.isSummary) continue;
    if (entry.role === "assistant" && entry.content.trim()) reply = entry;
    for (const call of entry.toolCalls ?? []) {
      const action = entry.tools?.action(call);
      if (action?.kind === "plan") plans.set(call.id, action.text);
    }
    const plan = plans.get(entry.toolCallId);
    if (plan !== undefined) refusedPlan = entry.isError ? passage(plan, entry) : undefined;
    if (entry.typed === undefined && entry.approvedPlan === undefined) continue;
    const offer = entry.approvedPlan ?? `${endsOf(reply?.content ?? "")}\n${entry.question ?? ""}`;
    all.push({
      said: passage(entry.typed ?? "", entry),
      offer: passage(offer),
      isPlan: entry.approvedPlan !== undefined,
    });
    if (entry.role === "user") reply = undefined;
  }
  all.push(...own.map((line) => ({ said: passage(line), offer: passage(""), isPlan: false })));
  const places = lazy(() => positionsOf(all.map(({ said, offer }) => new Set([...said.terms(), ...offer.terms()]))));
  function about(terms: readonly string[]): Exchange[] {
    const rarestFirst = terms.map((term) => places().get(term) ?? []).sort((a, b) => a.length - b.length);
    const indexes = [...new Set(rarestFirst.flatMap((list) => list.slice(-MAX_RELATED)))].slice(0, 2 * MAX_RELATED);
    return indexes.sort((a, b) => a - b).flatMap((index) => all[index] ?? []);
  }
  return { all, about, refusedPlan, unanswered: reply && passage(endsOf(reply.content), reply) };
}
