// What a summary is made from and judged against.
import { unwrapSummary } from "../../agents/index.ts";
import { collectFacts } from "../../core/facts/collect.ts";
import type { Fact, FoldedHistory } from "../../core/facts/fact.ts";
import { withoutStruck } from "../../core/facts/strike.ts";
import type { Sources } from "../../core/gate/evidence.ts";
import { prepareGate } from "../../core/gate/gate.ts";
import type { Judgement } from "../../core/gate/judgement.ts";
import { type Entry, sumTokens } from "../../core/session/message.ts";
import { foldedHistory } from "../../core/session/transcript.ts";
import { isWrapped } from "../../core/session/wrapper.ts";

export interface GateInput {
  material: FoldedHistory;
  facts: Fact[];
  /** The uncalibrated size of what the summary takes out of the context. */
  replacedTokens: number;
  /** The messages that stay. */
  tail: Entry[];
  judge(summary: string): Judgement;
}

/** An agent's summary may be carried forward, but not the orders that the agent put around it. */
const unwrapped = (entry: Entry): Entry =>
  entry.isSummary && !isWrapped(entry.content) ? { ...entry, content: unwrapSummary(entry.content) } : entry;

export function prepareGateInput(
  given: FoldedHistory,
  replacedTokens: number,
  kept: Entry[],
  sources: Sources = {},
): GateInput {
  const history = given.partial ? given.history.map(unwrapped) : given.history;
  const material = withoutStruck({ ...given, history }, given.struck);
  const facts = collectFacts(material);
  const judge = prepareGate({ material, facts, unwrap: unwrapSummary, replacedTokens, contextAfter: kept, sources });
  return { material, facts, replacedTokens, tail: kept, judge };
}

/** The size of the messages that leave a context when only `kept` stays. */
export const leavingTokens = (context: Entry[], kept: Entry[]): number => sumTokens(foldedHistory(context, kept));
