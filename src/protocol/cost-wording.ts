// The cache, the cost and the plan's limits, as every front end puts them.
import type { Cache } from "../core/cost/cache.ts";
import { formatDollars } from "../core/cost/prices.ts";
import type { PlanLimit } from "../core/cost/usage.ts";
import { formatAge, formatTokens, plural } from "../core/format.ts";
import type { Status } from "../engine/status.ts";

const DAY_MINUTES = 24 * 60;
const NEAR_PERCENT = 90;

/** The time of day, with the date if that is not `now`'s. */
function formatTime(time: number, now: number): string {
  const date = new Date(time);
  const clock = date.toTimeString().slice(0, 5);
  return date.toDateString() === new Date(now).toDateString() ? clock : `${date.toDateString().slice(0, 10)} ${clock}`;
}

export function describeCacheState({ state, expiresAt, isEstimate }: Cache, now: number): string {
  if (!expiresAt) return state;
  const when = state === "warm" ? ` until ${formatTime(expiresAt, now)}` : `; it expired ${formatAge(expiresAt, now)}`;
  return `${isEstimate ? "probably " : ""}${state}${when}`;
}

export function describeNextPrompt({ tokens, warmCost, coldCost }: Status["nextPrompt"]): string {
  const sends = `The next prompt sends about ${formatTokens(tokens)} tokens`;
  if (warmCost === null || coldCost === null) return `${sends}.`;
  return `${sends}: ${formatDollars(warmCost)} on a warm cache and ${formatDollars(coldCost)} on a cold one, at API prices.`;
}

export const describeColdCache = ({ cache, nextPrompt }: Pick<Status, "cache" | "nextPrompt">): string =>
  `The cache is ${cache.isEstimate ? "probably " : ""}cold. The next prompt rewrites ${formatTokens(nextPrompt.tokens)} tokens; compacted, ${formatTokens(nextPrompt.compactedTokens)} (an estimate).`;

const hasReset = ({ resetsAt }: PlanLimit, now: number): boolean => resetsAt !== null && resetsAt <= now;

export const isNearLimit = (limit: PlanLimit, now: number): boolean =>
  limit.usedPercent >= NEAR_PERCENT && !hasReset(limit, now);

export function describeLimit(limit: PlanLimit, now: number): string {
  const { usedPercent, resetsAt, minutes = 0 } = limit;
  const period =
    minutes % DAY_MINUTES ? plural(Math.round(minutes / 60), "hour") : plural(minutes / DAY_MINUTES, "day");
  const used = `${Math.round(usedPercent)}% of the limit${minutes ? ` for ${period}` : ""}`;
  if (hasReset(limit, now)) return `${used} was used, but it has been reset since`;
  return `${used} is used${resetsAt ? `, until ${formatTime(resetsAt, now)}` : ""}`;
}
