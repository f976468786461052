// What agents record of a request's cost, beside the size of its prompt.

export interface Usage {
  /** Absent where only the session names its model. */
  model?: string;
  /** The parts of the prompt that were read from the provider's cache, and written to it. */
  cacheRead: number;
  cacheWrite?: number;
  /** How long what was written stays in the cache, where the record says so. */
  cacheMinutes?: number;
  output: number;
}

/** How much of a subscription's allowance for some period is used. */
export interface PlanLimit {
  usedPercent: number;
  /** In milliseconds since 1970. */
  resetsAt: number | null;
  /** The period's length. */
  minutes?: number;
}

/** What a session records of its cost apart from its replies. */
export interface CostRecords {
  /** As last recorded. */
  planLimits?: PlanLimit[];
  /** When the agent last renewed the cache with a request that added no message. */
  cacheWarmedAt?: number;
}
