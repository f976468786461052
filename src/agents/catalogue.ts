import type { Limits } from "./agent.ts";

/** Context windows by model id. The first match wins. Where a vendor limits the input apart, it is that limit. */
const WINDOWS: [RegExp, number][] = [
  [/\[1m\]/, 1_000_000],
  [/claude-(3|(opus|sonnet|haiku)-4(?![-.][6-9](?!\d)))/, 200_000],
  [/claude-/, 1_000_000],
  [/gemma-?4/, 256_000],
  [/gemini-robotics/, 131_072],
  [/gemini-/, 1_048_576],
  [/gpt-4\.1/, 1_047_576],
  [/gpt-4o/, 128_000],
  [/gpt-5\.[45]-pro|gpt-6-(luna|cyber)|gpt-6.*-healthcare/, 922_000],
  [/gpt-6\.[12]-(sol|terra)/, 500_000],
  [/gpt-[56]/, 272_000],
  [/(^|\/)o[134](-|$)/, 200_000],
  [/qwen3-coder-(plus|flash)/, 1_000_000],
  [/qwen3-(coder|max)/, 262_144],
  [/deepseek-(v4|flash)|glm-5\.[2-9]|minimax-m[34]|grok-4\.3/, 1_000_000],
  [/glm-(4\.7|5)/, 202_752],
  [/kimi-k3/, 1_048_576],
  [/kimi-k2\.[5-9]/, 262_144],
  [/minimax-m2/, 204_800],
  [/grok-4\.[5-7]/, 500_000],
];

/** The window of a model that neither the session nor the agent's settings give one for. */
export function guessWindow(model: string | undefined, fallback: number): Pick<Limits, "window" | "windowSource"> {
  const window = WINDOWS.find(([pattern]) => pattern.test(model?.toLowerCase() ?? ""))?.[1];
  return window ? { window, windowSource: "catalogue" } : { window: fallback, windowSource: "default" };
}
