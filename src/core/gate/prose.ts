// A summary as the checks see it: its prose in sentences, apart from everything that a machine put around it.

import { layoutOf, type Section } from "../record/layout.ts";
import { withoutCode } from "../text/markdown.ts";
import { pathsIn } from "../text/paths.ts";
import { withoutReasoning } from "../text/reasoning.ts";
import { linesOf, sentencesOf } from "../text/sentences.ts";
import type { Span } from "../text/spans.ts";
import { keepOnly, type Piece } from "../text/spans.ts";
import { withoutQuotations, withoutTags, withoutWrappers } from "./layers.ts";

export interface Line extends Piece {
  isHeading: boolean;
  /** The nearest heading or lead-in that it stands under. */
  section: string;
}

export interface Sentence extends Piece {
  /** The text with quotations and inline code blanked. */
  bare: string;
  line: Line;
}

export interface ParsedSummary {
  summary: string;
  /** Our record, if it has one. */
  sections: Section[];
  /** All but our wrapper and record; then that without agents' wrappers, then reasoning, then code. Offsets hold. */
  given: string;
  written: string;
  answer: string;
  uncoded: string;
  openFence?: Span;
  lines: Line[];
  /** Without headings, list markers and placeholders. */
  sentences: Sentence[];
  /** Characters of prose. */
  length: number;
  /** From the first to the last character that the author wrote. */
  span: Span;
}

const MARKER = /^(?:(?:[-*+•>]|\d{1,3}[.)]|\[[ xX]\])\s{1,4}){0,3}/;
const HEADING = /^#{1,6}\s|^(?:\d{1,2}\. )?\*\*[^*]{1,60}\*\*:?$|^[^.。]{1,60}[:：]\*{0,2}$|^\d{1,2}\. [^.]{1,60}:$/;
const PLACEHOLDER =
  /^(?:\*\*[^*]{1,40}\*\*:? ?|[\w ]{1,30}: )?(?:\[[^\]]{0,200}\]|\{\{?[^}]{0,100}\}\}?|<[^>]{0,100}>|[.…_?-]{1,6}|[(_*]{0,2}(?:none|to be (?:filled|determined|completed|added|written)|nothing|n\/a|tbd|todo|unknown|empty|not (?:applicable|specified|available)|なし|无)(?: \w{1,12}){0,2}[)_*.。]{0,3})$/i;

/** Only these parts of a summary, as if they were all of its prose. */
export const parseParts = ({ summary }: ParsedSummary, parts: readonly Span[]): ParsedSummary =>
  parseSummary(summary, (text) => text, parts);

/** For those who need only the sentences, and know no agent's wrapper. */
export const parseProse = (summary: string): ParsedSummary => parseSummary(summary, (text) => text);

export function parseSummary(
  summary: string,
  unwrap: (text: string) => string,
  prose: readonly Span[] = layoutOf(summary).prose,
): ParsedSummary {
  const { sections } = layoutOf(summary);
  const given = keepOnly(summary, prose);
  const written = withoutWrappers(given, unwrap);
  const answer = withoutReasoning(written);
  const { text: uncoded, open: openFence } = withoutCode(answer);
  const lines = inSections(withoutTags(uncoded));
  const sentences = lines.filter((line) => !line.isHeading).flatMap(sentencesIn);
  const span = { start: written.length - written.trimStart().length, end: written.trimEnd().length };
  return {
    ...{ summary, sections, given, written, answer, uncoded, openFence, lines, sentences },
    length: sentences.reduce((sum, { text }) => sum + proseLength(text), 0),
    span: span.start < span.end ? span : { start: 0, end: summary.length },
  };
}

function inSections(text: string): Line[] {
  let heading = "";
  let lead = "";
  let previous = 0;
  return linesOf(text).map((line) => {
    const isHeading = HEADING.test(line.text);
    const isItem = Boolean(MARKER.exec(line.text)?.[0]);
    if (!isItem && text.slice(previous, line.start).split("\n").length > 2) lead = "";
    const section = lead || heading;
    if (isHeading && /^(?:#|\d)/.test(line.text)) [heading, lead] = [line.text.slice(0, 200), ""];
    else if (isHeading || (!isItem && /[:：]$/.test(line.text))) lead = line.text.slice(-200);
    previous = line.end;
    return { ...line, isHeading, section };
  });
}

export function sentencesIn(line: Line): Sentence[] {
  const skip = MARKER.exec(line.text)?.[0].length ?? 0;
  const body = line.text.slice(skip);
  if (PLACEHOLDER.test(body)) return [];
  const bare = withoutQuotations(body);
  // A full stop inside a quotation ends no sentence, but one that closes it does.
  const masked = bare.replace(/ /g, (_, at: number) =>
    /^[.!?]["”]$/.test(body.slice(at, at + 2)) && /^ \p{Lu}/u.test(bare.slice(at + 2, at + 4))
      ? "."
      : /[\s"”]/.test(body.charAt(at))
        ? body.charAt(at)
        : "x",
  );
  return sentencesOf(masked).map(({ start, end }) => ({
    text: body.slice(start, end),
    bare: bare.slice(start, end),
    start: line.start + skip + start,
    end: line.start + skip + end,
    line,
  }));
}

function proseLength(sentence: string): number {
  if (!/\p{L}/u.test(sentence)) return 0;
  const paths = pathsIn(sentence).reduce((sum, path) => sum + path.text.length, 0);
  const length = sentence.replace(/[\s\p{Cf}]+/gu, " ").length;
  // A path is part of a sentence, but no sentence by itself.
  const rest = sentence.replace(/[^\p{L}\p{N}]+/gu, "").length - paths;
  return paths && rest < 10 && !/[^\0-\u2bff]{2}/.test(sentence) ? 0 : length;
}

export const textOf = (sentences: readonly Piece[]): string => sentences.map(({ text }) => text).join("\n");
export const voiceOf = (sentences: readonly Sentence[]): string => sentences.map(({ bare }) => bare).join("\n");
