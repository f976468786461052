import type { Span } from "../gate/judgement.ts";
import { layoutOf } from "./layout.ts";

/**
 * Where the prose and our computed record lie. The wrapper and the footer are in neither, a text that is not ours
 * is all prose, and so is a paragraph that someone wrote between the record's bullets.
 */
export function partsOf(summary: string): { prose: Span[]; record: Span[] } {
  const { prose, record } = layoutOf(summary);
  return { prose, record };
}
