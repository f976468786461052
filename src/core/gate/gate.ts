import type { Fact, Material } from "../facts/fact.ts";
import { type Entry, tokensIn } from "../message.ts";
import type { FactCheck, Finding, Judgement } from "./judgement.ts";
import { proseLength, withoutWrappers } from "./prose.ts";
import { wordsOf } from "./text.ts";

export interface GateInput {
  material: Material;
  facts: Fact[];
  /** Removes the fixed text that agents put around their summaries. */
  unwrap(summary: string): string;
  /** The uncalibrated size of the context that the summary replaces. */
  replacedTokens: number;
  /** The tail that is kept. */
  contextAfter?: readonly Entry[];
}

export function prepareGate({ facts, unwrap, replacedTokens }: GateInput): (summary: string) => Judgement {
  return (summary) => {
    const findings: Finding[] = [];
    const committable = proseLength(withoutWrappers(summary, unwrap)) >= 40;
    if (!committable) findings.push({ check: "empty", severity: "error", message: "The summary has no prose." });
    if (tokensIn(summary) >= replacedTokens) {
      findings.push({ check: "no-saving", severity: "error", message: "The summary saves nothing." });
    }
    const words = wordsOf(summary).join(" ");
    const checked = facts.map(
      (fact): FactCheck => ({ fact, status: words.includes(wordsOf(fact.text).join(" ")) ? "quoted" : "missing" }),
    );
    for (const { fact, status } of checked) {
      if (status !== "missing" || !fact.mustKeep) continue;
      const message = `Missing: ${fact.text}`;
      findings.push({ check: "missing-fact", severity: "warning", message, factId: fact.id, source: fact.source });
    }
    const failed = findings.some(({ severity }) => severity === "error");
    return { verdict: failed ? "fail" : findings.length ? "lossy" : "pass", findings, facts: checked, committable };
  };
}
