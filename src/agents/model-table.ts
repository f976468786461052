// Windows and prices by model, from @pydantic/genai-prices. The build runs this file, and bundles only its value.
import { calcPrice, findProvider, type MatchLogic, type ModelPrice } from "@pydantic/genai-prices";
import type { Prices } from "../core/cost/prices.ts";
import { normalizeModel } from "./model-name.ts";

export interface ModelFacts {
  window?: number;
  prices?: Prices;
}

/** The makers' own lists come first. A router's fills in the makers that have none. */
const MAKERS = ["anthropic", "openai", "google", "deepseek", "x-ai", "moonshotai", "minimax", "zai", "mistral"];
const ROUTER = "openrouter";
const ROUTED = /^(qwen|z-ai|mistralai|google\/gemini)/;

function listNames(match: MatchLogic): string[] {
  if ("or" in match) return match.or.flatMap(listNames);
  return "equals" in match ? [match.equals] : "starts_with" in match ? [match.starts_with] : [];
}

function toPrices(listed: ModelPrice): Prices | undefined {
  const { input_mtok: input } = listed;
  if (!input) return undefined;
  return [0, ...(typeof input === "number" ? [] : input.tiers.map(({ start }) => start + 1))].map((above) => {
    const rate = (name: string) => {
      const price = listed[`${name}_mtok`];
      return typeof price === "object"
        ? (price.tiers.findLast(({ start }) => start < above)?.price ?? price.base)
        : price;
    };
    const input = rate("input") ?? 0;
    const cacheWrite = rate("cache_write") ?? input;
    const [cacheRead, longCacheWrite] = [rate("cache_read") ?? input, rate("cache_write_1h") ?? cacheWrite];
    return { above, input, output: rate("output") ?? 0, cacheRead, cacheWrite, longCacheWrite };
  });
}

const table: Record<string, ModelFacts> = {};
for (const providerId of [...MAKERS, ROUTER]) {
  for (const { id, match, context_window: window } of findProvider({ providerId })?.models ?? []) {
    if (providerId === ROUTER && (!ROUTED.test(id) || id.includes(":"))) continue;
    const names = listNames(match);
    const prices = toPrices(calcPrice({}, names[0] ?? id, { providerId })?.model_price ?? {});
    for (const name of [id, ...names].map(normalizeModel)) {
      table[name] = { window: table[name]?.window ?? window, prices: table[name]?.prices ?? prices };
    }
  }
}

export default table;
