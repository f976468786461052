// What a session's next prompt will send and cost.
import type { Session } from "../../agents/agent.ts";
import { findLikelyPrices, findPrices } from "../../agents/catalogue.ts";
import { type CacheUse, describeCache, findCacheUse } from "../../core/cost/cache.ts";
import type { Pricing } from "../../core/cost/payback.ts";
import { pricePrompt } from "../../core/cost/prices.ts";

/** Below this, rewriting a cold cache costs too little to give up any of the context for. */
export const LARGE_CONTEXT = 100_000;
const USUAL_SUMMARY = 15_000;

export interface NextPrompt {
  tokens: number;
  /** An estimate of `tokens` after a fold, made without reading the history. */
  compactedTokens: number;
  /** In dollars at API prices, without the reply. `null` for a model whose prices are not known. */
  warmCost: number | null;
  coldCost: number | null;
}

export function findPricing(use: CacheUse | undefined, model: string | undefined): Pricing {
  const cache = describeCache(use, model, Date.now());
  return { cache, cacheMinutes: use?.minutes, prices: findPrices(model), likelyPrices: findLikelyPrices(model) };
}

/** For a session that was read whole. */
export const readPricing = (session: Session): Pricing => findPricing(findCacheUse(session), session.model);

/** `keptTokens` is what a fold leaves beside its summary. */
export function predictNextPrompt(pricing: Pricing, tokens: number, keptTokens: number, window: number): NextPrompt {
  const { prices, cacheMinutes } = pricing;
  const price = (cached: number) => (prices ? pricePrompt(prices, tokens, cached, cacheMinutes) : null);
  const compactedTokens = Math.min(tokens, keptTokens + Math.min(USUAL_SUMMARY, Math.round(window / 10)));
  return { tokens, compactedTokens, warmCost: price(tokens), coldCost: price(0) };
}

export const isWorthFoldingCold = ({ tokens, compactedTokens }: NextPrompt): boolean =>
  tokens > Math.max(LARGE_CONTEXT, 1.5 * compactedTokens);
