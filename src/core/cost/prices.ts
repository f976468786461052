// What requests cost at a model's API prices.

/** Dollars for a million tokens. */
export interface Rates {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
  /** For a cache that lives an hour. */
  longCacheWrite: number;
}

/** A model's rates, for a prompt of more than `above` tokens. The lowest tier comes first. */
export type Prices = (Rates & { above: number })[];

const MILLION = 1e6;
const LONG_CACHE_MINUTES = 60;

/** `write` is the rate for a cache that lives this long. */
export function findRates(prices: Prices, promptTokens: number, cacheMinutes = 0) {
  const rates = prices.findLast(({ above }) => promptTokens >= above);
  return rates && { ...rates, write: cacheMinutes >= LONG_CACHE_MINUTES ? rates.longCacheWrite : rates.cacheWrite };
}

/** In dollars: a prompt of which `cachedTokens` are read from the cache, and the rest written to it. */
export function pricePrompt(prices: Prices, tokens: number, cachedTokens: number, cacheMinutes?: number): number {
  const { cacheRead = 0, write = 0 } = findRates(prices, tokens, cacheMinutes) ?? {};
  const cached = Math.min(tokens, cachedTokens);
  return (cached * cacheRead + (tokens - cached) * write) / MILLION;
}

export const formatDollars = (dollars: number): string => (dollars < 0.005 ? "under $0.01" : `$${dollars.toFixed(2)}`);
