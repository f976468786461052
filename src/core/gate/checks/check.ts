import type { Span } from "../../text/spans.ts";
import type { HistoryIndex } from "../evidence.ts";
import type { ParsedSummary } from "../prose.ts";

export interface Problem {
  /** By default, the check's own name. */
  check?: string;
  message: string;
  advice?: string;
  /** Makes it an error. Anything less than certain is a doubt. */
  certain?: boolean;
  /** By default, all that the author wrote. */
  span?: Span;
  drop?: Span;
}

export interface Check {
  name: string;
  run(draft: ParsedSummary, evidence: HistoryIndex): Problem | Problem[] | undefined | false;
}

export const MIN_PROSE = 40;
/** No refusal, error or stray thought is longer, so in a longer text such phrases are only being reported. */
export const LONGEST_NON_ANSWER = 1500;

export const spanOf = ({ start, end }: Span): Span => ({ start, end });

/** Whether the text tells of the conversation from outside, as a summary does. */
export const narrates = (voice: string): boolean =>
  /\b(?:user|person|human|developer|customer|agent|assistant|you|they|he|she)(?: \w{1,12}){0,2} (?:asked|asks|wanted|wants|requested|said|told|reported|chose|decided|is \w{2,12}ing|was \w{2,12}ing|\w{3,12}ed)\b|\buser['’]s\b|^\W{0,4}(?:goal|task|objective|request)\W{0,3}:|ユーザー(?:は|が|から)|用户/im.test(
    voice,
  );
