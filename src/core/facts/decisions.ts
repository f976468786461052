// The agent's stated decisions and causes. They are shown as kept or not, and never set the verdict.

import { neutralise } from "../record/quote.ts";
import { type Entry, isPrompt } from "../session/message.ts";
import type { Fact } from "./fact.ts";
import { makeFact, sourceOf } from "./make.ts";
import { isNarration, statementsOf } from "./statements.ts";

const MOST_DECISIONS = 12;
const MOST_READ = 200_000;
const REASONED =
  /\b(?:because|root cause|caused by|turns out|instead of|rather than|decided|chose|the (?:real |actual )?(?:issue|problem|bug|cause|fix|reason) (?:is|was)|weil|porque|parce que|perché)\b|потому что|原因|因为|ことにし|때문/i;

/** The newest few, oldest first. */
export function decisionFacts(history: readonly Entry[], turnsBefore: number): Fact[] {
  const facts: Fact[] = [];
  let turn = history.reduce((count, entry) => count + Number(isPrompt(entry)), turnsBefore);
  let read = 0;
  for (let index = history.length - 1; index >= 0 && facts.length < MOST_DECISIONS && read < MOST_READ; index--) {
    const entry = history[index];
    if (entry && isPrompt(entry)) turn--;
    if (entry?.role !== "assistant" || entry.isSummary) continue;
    const text = entry.content.slice(0, 8000);
    read += text.length;
    if (!REASONED.test(text)) continue;
    const found = statementsOf(text).filter(
      ({ text }) => text.length >= 30 && REASONED.test(text) && !isNarration(text) && !/[?？]$/.test(text),
    );
    const more = { mustKeep: false, source: sourceOf(entry, Math.max(1, turn)) };
    facts.unshift(...found.slice(0, 2).map(({ text }) => makeFact("decision", neutralise(text), more)));
  }
  return facts;
}
