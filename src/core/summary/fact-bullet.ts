import type { Fact } from "../facts/fact.ts";
import { turnLabel } from "../record/labels.ts";
import { CLIP_MARK } from "../record/quote.ts";
import { bullet, type SectionName } from "../record/sections.ts";

export const sectionOf = ({ kind }: Fact): SectionName => (kind === "words" || kind === "plan" ? "conversation" : kind);

export function factBullet({ kind, text, question, state, source }: Fact): string {
  const turn = source?.turn ?? 1;
  if (kind === "failure") return bullet(`Turn ${turn}`, text);
  if (kind !== "words" && kind !== "plan") return bullet("", state ? `${text} (${state})` : text);
  return bullet(
    turnLabel(kind === "plan" ? kind : "user", turn, text.includes(CLIP_MARK) ? source : undefined, question),
    text,
  );
}
