import { afterReasoning } from "../text/reasoning.ts";

const ENVELOPE = /^<summary>(.*)<\/summary>$|^```(?:markdown|md|text)?\n([^`]*(?:`{1,2}[^`]+)*)```$/s;

/** An answer without its reasoning and its envelope. A tag that the prose merely mentions stays. */
export const proseOf = (answer: string): string => afterReasoning(answer).trim().replace(ENVELOPE, "$1$2").trim();
