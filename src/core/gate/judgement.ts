import type { Fact, FactSource } from "../facts/fact.ts";
import type { Span } from "../text/spans.ts";

export type Verdict = "pass" | "lossy" | "fail";

/** In a judgement, offsets are into the summary exactly as it was given to the gate. */
export interface Finding {
  /** The check's name, in kebab case. */
  check: string;
  /** An error makes the verdict `fail`, a warning `lossy`. */
  severity: "error" | "warning";
  /** What is wrong. */
  message: string;
  /** What to do about it, as a sentence. */
  advice?: string;
  /** The passage of the history that comes nearest to the claim, or contradicts it. Raw session text. */
  evidence?: { text: string; source?: FactSource };
  span?: Span;
  source?: FactSource;
  /** The missing fact, which Restore puts back. */
  factId?: string;
  /** Set if deleting this span mends the finding. A doubt about one sentence has it, one about the whole prose not. */
  drop?: Span;
}

export interface FactCheck {
  fact: Fact;
  status: "quoted" | "probably-kept" | "missing";
  span?: Span;
}

export interface Judgement {
  verdict: Verdict;
  findings: Finding[];
  facts: FactCheck[];
  /** Which checks could not run on this history, and why, as a sentence. */
  unchecked?: string;
  /** False with under 40 characters of prose, or a context that the agent could not load. No approval overrides it. */
  committable: boolean;
}

type Graded = Pick<Finding, "check" | "severity">;

/** Whether the finding says that a sentence, or the prose, has no support in the history. It may be wrong. */
export const isDoubt = ({ check, severity }: Graded): boolean => severity === "warning" && check !== "missing-fact";

/** Whether the finding is a reason to ask a model again: an error, or a doubt that no dropped sentence can mend. */
export const rejectsAnswer = (finding: Finding): boolean =>
  finding.severity === "error" || (isDoubt(finding) && !finding.drop);

export function verdictOf(findings: readonly Graded[]): Verdict {
  if (findings.some(({ severity }) => severity === "error")) return "fail";
  return findings.some(({ severity }) => severity === "warning") ? "lossy" : "pass";
}
