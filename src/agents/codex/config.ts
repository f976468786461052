// The limits that the person has set in Codex's `config.toml`.
import { join } from "node:path";
import { count } from "../../core/json.ts";
import { shareWhilePending } from "../../core/share.ts";
import { readSettingsText } from "../../files/documents.ts";

/** Each is 0 where it is not set, and in a file that is not valid TOML. */
export const configuredLimits = shareWhilePending(async (home): Promise<{ window: number; compactsAt: number }> => {
  const source = await readSettingsText(join(home, "config.toml"));
  const unset = { window: 0, compactsAt: 0 };
  // Few people set either, and the gauge should not load a parser for the others.
  if (!/model_(?:context_window|auto_compact_token_limit)/.test(source)) return unset;
  const { parse } = await import("smol-toml");
  try {
    const config = parse(source);
    return { window: count(config.model_context_window), compactsAt: count(config.model_auto_compact_token_limit) };
  } catch {
    return unset;
  }
});
