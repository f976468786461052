// Makes session text safe and short enough to stand in a summary.
import { oneLine } from "../format.ts";
import { SPEAKER_PATTERN } from "./labels.ts";
import { FOOTER_RULE, HEADING_PATTERN } from "./sections.ts";

const MARKUP = new RegExp(
  `\\r\\n?|<(?=[\\s/]*previous-context-summary)|${HEADING_PATTERN}|${FOOTER_RULE}(?=[ \\t]*$)|${SPEAKER_PATTERN}`,
  "gim",
);

/** Changes only what would read as our wrapper, a heading of the record (scripts find the state by its first word), a speaker's label or the footer. Idempotent. */
export const neutralise = (text: string): string =>
  text
    .replace(MARKUP, (markup) => {
      if (markup === "<") return "‹";
      if (markup === FOOTER_RULE) return "___";
      if (markup.startsWith("\r")) return "\n";
      return markup.startsWith("#") ? `${markup.slice(0, -"recorded".length)}quoted` : `${markup} (quoted)`;
    })
    .replaceAll("## State", "##  State");

/** One safe line, which can stand between curly quotes. */
export const quoteLine = (text: string, length: number): string =>
  neutralise(oneLine(text, length)).replace(/[“”]/g, '"');

export const CLIP_MARK = "[… clipped …]";
export const STRUCK_MARK = "[… struck out …]";

/** Where text may be parted, best first. */
const BREAKS = ["\n", ". ", "。", " "];

/** The text's start, ending at a line, sentence or word where one is near. */
export function takeStart(text: string, length: number): string {
  if (text.length <= length) return text;
  const start = text.slice(0, Math.max(0, length));
  const end = BREAKS.map((mark) => start.lastIndexOf(mark) + 1).find((index) => index > length * 0.7);
  return start
    .slice(0, end)
    .replace(/[\ud800-\udbff]$/, "")
    .trimEnd();
}

export function takeEnd(text: string, length: number): string {
  if (text.length <= length) return text;
  const end = text.slice(text.length - Math.max(0, length));
  const start = BREAKS.map((mark) => end.indexOf(mark) + 1).find((index) => index > 0 && index < length * 0.3);
  return end
    .slice(start)
    .replace(/^[\udc00-\udfff]/, "")
    .trimStart();
}

/** Safe text of at most `length` characters. A longer one keeps its two ends, where instructions usually are. */
export function clip(text: string, length: number): string {
  if (text.length <= length) return neutralise(text);
  const room = length - CLIP_MARK.length - 2;
  const start = takeStart(text, Math.floor(room * 0.62));
  const end = takeEnd(text, room - start.length);
  const gap = start.includes("\n") || end.includes("\n") ? "\n" : " ";
  return neutralise([start, CLIP_MARK, end].join(gap).trim());
}

/** A written brief is worth its room; a log or a listing is not. */
export function readsAsWriting(text: string): boolean {
  const lines = text.slice(0, 4000).match(/.+/g) ?? [];
  const written = lines.filter((line) => /^\s*([-*#]+|\d+\.) |\p{L}[.!?。](\s|$)/u.test(line));
  const shapes = new Set(lines.map((line) => line.replace(/\d+/g, "")));
  // By length, since a paragraph is one line, and so is each line of the code between two of them.
  return written.join("").length > lines.join("").length * 0.25 && shapes.size > lines.length / 2;
}

/** A command with some lines that it printed. */
export const quoteRun = (command: string, printed: readonly string[]): string =>
  neutralise([`$ ${quoteLine(command, 160)}`, ...printed].join("\n"));
