// What the person has set in Codex's `config.toml`.
import { join } from "node:path";
import { parse } from "smol-toml";
import { count, type Json } from "../../core/json.ts";
import { shareWhilePending } from "../../core/share.ts";
import { readSettingsText } from "../../files/documents.ts";

/** Empty for a file that is not valid TOML. */
export const readCodexConfig = shareWhilePending(async (home): Promise<Json> => {
  const source = await readSettingsText(join(home, "config.toml"));
  try {
    return parse(source, { integersAsBigInt: "asNeeded" });
  } catch {
    return {};
  }
});

/** Each is 0 where it is not set. */
export async function configuredLimits(home: string): Promise<{ window: number; compactsAt: number }> {
  const config = await readCodexConfig(home);
  return { window: count(config.model_context_window), compactsAt: count(config.model_auto_compact_token_limit) };
}
