// What a fold saves, and when it has paid for the cache that it throws away.
import { formatTokens, plural } from "../format.ts";
import type { Cache } from "./cache.ts";
import { findRates, formatDollars, type Prices, pricePrompt } from "./prices.ts";

/** What a session's next requests are charged by. */
export interface Pricing {
  cache: Cache;
  cacheMinutes?: number;
  /** The model's own. Without them there is no money to show. */
  prices?: Prices;
  /** Those of a like model will do for a ratio. */
  likelyPrices?: Prices;
}

export interface Payback {
  tokensPerRequest: number;
  /** On a warm cache, at API prices. */
  dollarsPerRequest: number | null;
  /** 0 on a cold cache, and `null` if it is unknown or never. */
  requests: number | null;
}

/** The `prefix` stays in the cache. All that follows it is written anew, where it would have been read. */
export function computePayback(pricing: Pricing, before: number, after: number, prefix: number): Payback {
  const { cache, cacheMinutes, prices, likelyPrices } = pricing;
  const saved = before - after;
  if (saved <= 0) return { tokensPerRequest: 0, dollarsPerRequest: null, requests: null };
  const rates = cache.state === "warm" && likelyPrices ? findRates(likelyPrices, after, cacheMinutes) : undefined;
  const rewriting = rates && Math.max(0, after - prefix) * (rates.write - rates.cacheRead);
  const whileWarm = rates?.cacheRead ? Math.ceil((rewriting ?? 0) / (saved * rates.cacheRead)) : null;
  return {
    tokensPerRequest: saved,
    dollarsPerRequest: prices ? pricePrompt(prices, before, before) - pricePrompt(prices, after, after) : null,
    requests: cache.state === "cold" ? 0 : whileWarm,
  };
}

export function describePayback({ tokensPerRequest, dollarsPerRequest, requests }: Payback): string | undefined {
  if (!tokensPerRequest) return undefined;
  const money = dollarsPerRequest === null ? "" : ` (${formatDollars(dollarsPerRequest)} at API prices)`;
  const saving = `Saves about ${formatTokens(tokensPerRequest)} tokens on each request${money}.`;
  if (requests === null) return saving;
  return requests
    ? `${saving} It rewrites a warm cache, and has paid for that after about ${plural(requests, "request")}.`
    : `${saving} It pays at once, since no cached text is lost.`;
}
