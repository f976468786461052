import type { Fact, Source } from "../facts/fact.ts";
import type { Span } from "../text/spans.ts";

export type Verdict = "pass" | "lossy" | "fail";

/** In a judgement, offsets are into the summary exactly as it was given to the gate. */

export interface Finding {
  /** The check's name, in kebab case. */
  check: string;
  /** An error makes the verdict `fail`, a warning `lossy`. */
  severity: "error" | "warning" | "info";
  message: string;
  span?: Span;
  source?: Source;
  /** The missing fact, which Restore puts back. */
  factId?: string;
  /** Set if deleting this span mends the finding, as with an invented claim. */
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
  /** False with under 40 characters of prose, or a context that the agent could not load. No approval overrides it. */
  committable: boolean;
}
