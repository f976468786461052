// What is known of a model by its name.
import type { Prices } from "../core/cost/prices.ts";
import { cached } from "../core/memo.ts";
import { compareVersions } from "../core/text/versions.ts";
import type { Limits } from "./agent.ts";
import { normalizeModel } from "./model-name.ts";
import table, { type ModelFacts } from "./model-table.ts";

/** Up to here a prompt to OpenAI's newer models has the lower price, so agents often stop at it. */
export const OPENAI_BASE_WINDOW = 272_000;
/** OpenAI's windows since GPT-5 include this much that only the reply may use. */
const OPENAI_REPLY_ROOM = 128_000;
const COPILOT_WINDOW = 200_000;
const COPILOT_DEFAULT = 128_000;

const models = new Map(Object.entries(table));
const withoutVersion = (name: string) => name.replace(/-?\d+(?=-|$)/g, "");
const versionOf = (name: string) => name.match(/\d+/g)?.join(".") ?? "";
const byVersion = (a: string, b: string) => compareVersions(versionOf(a), versionOf(b));

/**
 * The models that one which the table lacks is most like: the earlier ones of its line, newest first, as `gpt-5-mini`
 * is for `gpt-9-mini`; then the others of its generation.
 */
const findRelatives = cached((name: string): ModelFacts[] => {
  const generation = /^[a-z-]+\d+/.exec(name)?.[0];
  if (!generation) return [];
  const versioned = [...models.keys()].filter(versionOf).sort(byVersion).reverse();
  const line = versioned.filter(
    (other) => withoutVersion(other) === withoutVersion(name) && byVersion(other, name) < 0,
  );
  const peers = versioned.filter((other) => `${other}-`.startsWith(`${generation}-`));
  return [...line, ...peers].flatMap((other) => models.get(other) ?? []);
});

function findFact<Key extends keyof ModelFacts>(model: string, key: Key): ModelFacts[Key] {
  const name = normalizeModel(model);
  return models.get(name)?.[key] ?? findRelatives(name).find((facts) => facts[key])?.[key];
}

/** Only those of this very model: an unknown one gets no money. */
export const findPrices = (model = ""): Prices | undefined => models.get(normalizeModel(model))?.prices;

/** Prices that are good for ratios alone, since they may be those of the model's predecessor. */
export const findLikelyPrices = (model = ""): Prices | undefined => findFact(model, "prices");

/**
 * The window of a model that neither the session nor the agent's settings give one for. `most` is the agent's own
 * limit, where that may be below the API's.
 */
export function guessWindow(model = "", fallback: number, most = Infinity): Pick<Limits, "window" | "windowSource"> {
  const whole = model.toLowerCase().includes("[1m]") ? 1_000_000 : findFact(model, "window");
  if (!whole) return { window: fallback, windowSource: "default" };
  const reserved = /^gpt-[5-9]/.test(normalizeModel(model)) && whole > OPENAI_BASE_WINDOW ? OPENAI_REPLY_ROOM : 0;
  return { window: Math.min(whole - reserved, most), windowSource: "catalogue" };
}

/** GitHub serves a smaller window than the makers do, unless the person chooses its long context. */
export const guessCopilotWindow = (model = "") =>
  guessWindow(model, COPILOT_DEFAULT, model.startsWith("gpt-") ? OPENAI_BASE_WINDOW : COPILOT_WINDOW);
