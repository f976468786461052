import { InputError } from "../../core/errors.ts";
import type { Outcome } from "../lifecycle/state.ts";
import type { NextStep } from "./next-step.ts";

/** What became of a fold or an undo. */
export interface Result {
  outcome: "committed" | "queued" | "kept" | "nothing-to-do" | "undone";
  /** Why nothing was written, or what the person should know. */
  reason?: string;
  /** The estimated size of the new context. */
  tokens?: number;
  /** What the person has to do for the agent to see it, as the session stood afterwards. */
  next?: NextStep;
  /** Of a continuation: the new session. */
  created?: Outcome["created"];
}

/** Thrown where a fold or an undo cannot go ahead, and the session stays as it was. */
export class Refusal extends InputError {
  readonly outcome: "kept" | "nothing-to-do";

  constructor(reason: string, outcome: Refusal["outcome"] = "kept") {
    super(reason);
    this.outcome = outcome;
  }
}

/** Any other error is thrown on. */
export function refusalAsResult(error: unknown): Result {
  if (error instanceof Refusal) return { outcome: error.outcome, reason: error.message };
  throw error;
}
