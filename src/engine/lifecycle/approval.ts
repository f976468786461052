// The one rule for replacing history: the gate passed the summary, or the person consented to its verdict.
import type { Verdict } from "../../core/gate/judgement.ts";

export type Approval = { by: "gate" } | { by: "person"; verdict: Verdict };

export const BY_GATE: Approval = { by: "gate" };

const SEVERITY: Record<Verdict, number> = { pass: 0, lossy: 1, fail: 2 };

/** Consent to one verdict covers the better ones. */
export const isApproved = (verdict: Verdict, approval: Approval): boolean =>
  SEVERITY[verdict] <= SEVERITY[approval.by === "person" ? approval.verdict : "pass"];
