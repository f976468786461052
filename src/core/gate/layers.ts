// Peels wrappers, reasoning and code off a summary. What is removed becomes spaces, so offsets hold throughout.
import type { Span } from "./judgement.ts";
import { blank, keepOnly, linesOf, type Piece } from "./text.ts";

const MAX_CHANGED_LINES = 20;

/** Blanks what `unwrap` removes. It returns text and not places, so its lines are found again. */
export function withoutWrappers(text: string, unwrap: (text: string) => string): string {
  const unwrapped = unwrap(text);
  if (unwrapped === text) return text;
  const lines = linesOf(text);
  const original = new Set(lines.map((line) => line.text));
  const kept = new Set(linesOf(unwrapped).map((line) => line.text));
  const changed = [...kept].filter((line) => !original.has(line)).slice(0, MAX_CHANGED_LINES);
  const spans = lines.flatMap((line) => (kept.has(line.text) ? [line] : changed.flatMap((part) => within(line, part))));
  return keepOnly(text, spans);
}

function within(line: Piece, part: string): Span[] {
  const at = line.text.indexOf(part);
  return at < 0 ? [] : [{ start: line.start + at, end: line.start + at + part.length }];
}

const THOUGHT = "(?:think|thinking|thoughts?|analysis|reasoning|scratchpad|reflection|seed:think)";
/** A block opens at the start of a line, so that prose may mention its tag. One never closed runs to the end. */
const REASONING = new RegExp(
  [
    `^[ \\t]{0,8}[<[◁]${THOUGHT}[>\\]▷][\\s\\S]*?(?:[<[◁]/${THOUGHT}[>\\]▷]|(?=^<(?:summary|state_snapshot)>)|$(?![\\s\\S]))`,
    "<\\|channel\\|>analysis[\\s\\S]*?(?:<\\|channel\\|>final|$(?![\\s\\S]))",
  ].join("|"),
  "gim",
);

export function withoutReasoning(text: string): string {
  const rest = text.replace(REASONING, blank);
  // Some chat templates put the opening tag in the prompt.
  const close = /<\/think>[ \t]{0,8}$/m.exec(rest);
  const end = close && !rest.includes("<think>") ? close.index + close[0].length : 0;
  return blank(rest.slice(0, end)) + rest.slice(end);
}

export interface Fenced {
  text: string;
  /** A fence that never closes. */
  open?: Span;
}

/** Blanks code blocks. A fence around the whole answer is only a wrapper, unless it names a programming language. */
export function withoutCode(text: string): Fenced {
  const lines = linesOf(text);
  const isWrapper =
    lines.length > 2 &&
    /^`{3,}(?:markdown|md|text|xml|json|ya?ml)?$/.test(lines[0]?.text ?? "") &&
    /^`{3,}$/.test(lines.at(-1)?.text ?? "");
  const kept: Span[] = [];
  let open: (Span & { mark: string }) | undefined;
  for (const line of isWrapper ? lines.slice(1, -1) : lines) {
    const [, mark, rest = ""] = /^(?:[-*] |\d{1,3}\. )?(`{3,20}|~{3,20})(.*)/.exec(line.text) ?? [];
    if (open) open = mark?.startsWith(open.mark) && !rest ? undefined : open;
    else if (mark && !rest.includes("`")) open = { start: line.start, end: line.end, mark };
    else kept.push(line);
  }
  return { text: keepOnly(text, kept), open: open && { start: open.start, end: open.end } };
}

const MARKUP =
  /<!--[\s\S]*?(?:-->|$)|<\/?[a-z][\w:-]{0,40}(?: [\w-]{1,30}="[^"<>\n]{0,200}"){0,6} ?\/?>|<[|｜][^<>\n]{1,60}>/gi;

export const withoutTags = (text: string): string => text.replace(MARKUP, blank);

export const QUOTATION =
  /"[^"\n]{1,2000}"|“[^“”\n]{1,2000}”|„[^„“\n]{1,2000}“|«[^«»\n]{1,2000}»|「[^「」\n]{1,2000}」|(?<=^|[\s:(])['‘](?:[^'‘’\n]|(?<=\w)['’](?=\w)){1,400}['’](?!\w)/g;

/** Blanks quotations and inline code, which are not in the author's voice. */
export const withoutQuotations = (text: string): string =>
  text.replace(/`[^`\n]{1,400}`/g, blank).replace(QUOTATION, blank);
