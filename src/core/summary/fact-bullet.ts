import type { Fact } from "../facts/fact.ts";
import { bullet, isDated } from "../record/sections.ts";

export function factBullet({ kind, text, question, state, source }: Fact): string {
  if (!isDated(kind)) return bullet("", state ? `${text} (${state})` : text);
  return bullet(`Turn ${source?.turn ?? 1}${question ? `, answering “${question}”` : ""}`, text);
}
