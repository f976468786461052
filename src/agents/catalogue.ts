import type { Limits } from "./agent.ts";

/** Context windows by model id. The first match wins. */
const WINDOWS: [RegExp, number][] = [
  [/\[1m\]/, 1_000_000],
  [/claude-(3|(opus|sonnet|haiku)-4(?![-.][7-9](?!\d)))/, 200_000],
  [/claude-/, 1_000_000],
  [/gemma-?4/, 256_000],
  [/gemini-/, 1_048_576],
  [/gpt-4\.1/, 1_047_576],
  [/gpt-4o/, 128_000],
  [/gpt-[56]/, 272_000],
  [/(^|\/)o[134](-|$)/, 200_000],
  [/qwen3-coder-(plus|flash)/, 1_000_000],
  [/qwen3-(coder|max)/, 262_144],
];

/** The window of a model that neither the session nor the agent's settings give one for. */
export function guessWindow(model: string | undefined, fallback: number): Pick<Limits, "window" | "windowSource"> {
  const window = WINDOWS.find(([pattern]) => pattern.test(model?.toLowerCase() ?? ""))?.[1];
  return window ? { window, windowSource: "catalogue" } : { window: fallback, windowSource: "default" };
}
