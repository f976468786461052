// Pi's window, and the fill at which it compacts by itself.
import { join } from "node:path";
import { count, type Json, object, objects, text } from "../../core/json.ts";
import { readSharedSettings } from "../../files/documents.ts";
import type { Identity, Limits } from "../agent.ts";
import { guessWindow, OPENAI_BASE_WINDOW } from "../catalogue.ts";
import { agentFolder } from "./home.ts";

const DEFAULT_WINDOW = 128_000;
const DEFAULT_RESERVE = 16_384;

/** The person's settings, then the project's. */
export const settingsFor = (cwd: string | undefined): Promise<Json[]> =>
  Promise.all(
    [agentFolder(), ...(cwd ? [join(cwd, ".pi")] : [])].map((at) => readSharedSettings(join(at, "settings.json"))),
  );

/** With OpenAI's own providers, Pi keeps to the part of a large window that has the lower price. */
function findOwnWindow(provider: string, model: string): number | undefined {
  if (!/^openai(-codex)?$/.test(provider) || /-(pro|healthcare)$|^gpt-6-cyber/.test(model)) return undefined;
  if (provider === "openai-codex" && /^gpt-6\.[12]-(sol|terra)/.test(model)) return 500_000;
  return /^gpt-[5-9]/.test(model) ? OPENAI_BASE_WINDOW : undefined;
}

async function configuredWindow(provider: string, model: string): Promise<number> {
  const own = object(object((await readSharedSettings(join(agentFolder(), "models.json"))).providers)[provider]);
  const withId = (models: unknown) => objects(models).find(({ id }) => id === model);
  const override = count(object(object(own.modelOverrides)[model]).contextWindow);
  const declared = withId(own.models);
  if (override || declared) return override || count(declared?.contextWindow) || DEFAULT_WINDOW;
  const downloaded = await readSharedSettings(join(agentFolder(), "models-store.json"));
  return count(withId(object(downloaded[provider]).models)?.contextWindow);
}

export async function limits(session: Identity): Promise<Limits> {
  const settings = await settingsFor(session.cwd);
  const usual: Json = Object.assign({}, ...settings);
  const { provider = text(usual.defaultProvider), model = text(usual.defaultModel) } = session;
  const window = await configuredWindow(provider, model);
  const layers = settings.map((layer) => object(layer.compaction));
  const overrides = layers.map((layer) => object(layer.modelOverrides)[`${provider}/${model}`]);
  const compaction: Json = Object.assign({}, ...layers, ...overrides);
  const reserve = count(compaction.reserveTokens) || DEFAULT_RESERVE;
  return {
    ...(window
      ? { window, windowSource: "agent-settings" }
      : guessWindow(model, DEFAULT_WINDOW, findOwnWindow(provider, model))),
    compactsAt: (size) => (compaction.enabled === false || size <= reserve ? null : size - reserve),
  };
}
