// Puts what a past compaction lost in the order of its consequences, and gathers the rest under one count.
import type { Fact } from "../facts/fact.ts";
import { plural } from "../format.ts";
import type { Entry } from "../session/message.ts";
import type { Finding, Judgement } from "./judgement.ts";
import { NEGATION } from "./vocabulary.ts";

/** A correction says no at its start. Further on, a negation is as likely to be part of a paste. */
const OPENING = 120;

export function byConsequence(judgement: Judgement, history: readonly Entry[]): Judgement {
  const facts = new Map(judgement.facts.map(({ fact }) => [fact.id, fact]));
  const refusals = new Set(history.filter(({ isError, typed }) => isError && typed).map(({ id }) => id));
  const newest = history.findLast(({ typed }) => typed)?.id;
  /** Pins and notes, refusals, corrections, open work, changed files. */
  const ranks: ((fact: Fact) => boolean)[] = [
    ({ kind }) => kind === "pin" || kind === "note",
    ({ kind, source }) => kind === "words" && refusals.has(source?.entryId ?? ""),
    ({ kind, text }) => kind === "words" && NEGATION.test(text.slice(0, OPENING)),
    ({ kind, source }) => kind === "task" || kind === "plan" || (kind === "words" && source?.entryId === newest),
    ({ kind }) => kind === "file",
  ];
  const rankOf = ({ factId = "" }: Finding): number => {
    const fact = facts.get(factId);
    return fact ? ranks.findIndex((test) => test(fact)) : -1;
  };
  const faults = judgement.findings.filter(({ factId }) => !factId);
  const losses = judgement.findings.filter(({ factId }) => factId);
  const leading = losses.filter((loss) => rankOf(loss) >= 0).sort((a, b) => rankOf(a) - rankOf(b));
  const rest = losses.length - leading.length;
  const message = `Not quoted: ${plural(rest, "earlier message")} of yours, such as requests and short answers.`;
  const count: Finding[] = rest ? [{ check: "missing-fact", severity: "warning", message }] : [];
  return { ...judgement, findings: [...faults, ...leading, ...count] };
}
