// Within a turn, Claude Code compacts only at its threshold. To take a job there, the mod lowers that for one check.
// Programs that Claude Code starts meanwhile inherit the variable, so it is set as late and as briefly as can be.
import type { Engine } from "./api.ts";

/** Holds the person's own value while ours is set. */
let saved: { value: string | undefined } | undefined;

export const isThresholdLowered = (): boolean => !!saved;

// Claude Code requires the variable's name as a literal.
export async function lowerThreshold($: Engine): Promise<void> {
  const value = await $.env.get("CLAUDE_AUTOCOMPACT_PCT_OVERRIDE");
  saved ??= { value };
  await $.env.set("CLAUDE_AUTOCOMPACT_PCT_OVERRIDE", "0.01");
}

export async function restoreThreshold($: Engine): Promise<void> {
  if (!saved) return;
  await $.env.set("CLAUDE_AUTOCOMPACT_PCT_OVERRIDE", saved.value);
  saved = undefined;
}
