// Markdown in blocks, and without its code.

import MarkdownIt from "markdown-it";
import { linesOf } from "./sentences.ts";
import { keepOnly, type Span } from "./spans.ts";

const blocks = new MarkdownIt("zero")
  .enable(["heading", "list", "fence", "table", "blockquote", "hr"])
  .disable("inline");

/** A heading, a line in bold, a rule or a line that ends with a colon. */
const LEADS_ON = /(?:^|\n)(?:#{1,6} .*|\*\*[^*\n]+\*\*|[-*_]{3,})$|[:：]\**$/;
/** The start of one of several options that each run over paragraphs: "1. …", "**B)** …" or "### Option C: …". */
const LABELLED =
  /^(?:(?:#{1,6} |\*\*){1,2}(?:\p{L}{1,12} )?|\p{L}{1,12} (?=\w{1,2}:))?\(?(?:\d{1,2}|[A-Z])(?:[.):]|\*\*| [—–-])/u;

/**
 * Splits a text where a part can be left out. A list, a table, a listing or a run of options stays with what
 * introduces it. Each block has the blank lines that follow it, so that together they are the text.
 */
export function splitBlocks(text: string): string[] {
  if (!text.includes("\n")) return [text];
  const lines = text.split(/(?<=\n)/);
  const tops = blocks.parse(text.replace(/\r/g, " "), {}).filter(({ level, map }) => level === 0 && map);
  const pieces = tops.map(({ type, map }, index) => {
    return { type, text: lines.slice(index && map?.[0], tops[index + 1]?.map?.[0]).join("") };
  });
  const lastOption = pieces.findLastIndex((piece) => LABELLED.test(piece.text));
  const joined: string[] = [];
  let isAmongOptions = false;
  pieces.forEach((piece, index) => {
    const isOption = LABELLED.test(piece.text);
    const isHeading = piece.type === "heading_open" && !isOption;
    if (isHeading || index > lastOption) isAmongOptions = false;
    const belongs = !isHeading && (piece.type !== "paragraph_open" || isOption || isAmongOptions);
    const isIntroduced = LEADS_ON.test(pieces[index - 1]?.text.trimEnd().slice(-300) ?? "");
    if (index && (belongs || isIntroduced)) joined[joined.length - 1] += piece.text;
    else joined.push(piece.text);
    isAmongOptions ||= isOption;
  });
  return joined.length ? joined : [text];
}

const fences = new MarkdownIt("zero").enable("fence").disable("inline");

/**
 * Blanks code blocks, and gives the fence that never closes. A fence around the whole text is only a wrapper, unless
 * it names a programming language.
 */
export function withoutCode(text: string): { text: string; open?: Span } {
  const all = linesOf(text);
  const isWrapper =
    all.length > 2 &&
    /^`{3,}(?:markdown|md|text|xml|json|ya?ml)?$/.test(all[0]?.text ?? "") &&
    /^`{3,}$/.test(all.at(-1)?.text ?? "");
  const lines = isWrapper ? all.slice(1, -1) : all;
  // Models indent the fences in a list as they please, so the parser sees every line at the margin.
  const source = lines.map((line) => line.text.replace(/^(?:[-*]|\d{1,3}\.) /, "").replaceAll("\r", " "));
  const isCode = lines.map(() => false);
  let open: Span | undefined;
  // A block that takes in the line which is added here was never closed.
  const tokens = /```|~~~/.test(text) ? fences.parse([...source, "end"].join("\n"), {}) : [];
  for (const { type, map } of tokens) {
    if (type !== "fence" || !map) continue;
    isCode.fill(true, ...map);
    const first = lines[map[0]];
    if (first && map[1] > lines.length) open = { start: first.start, end: first.end };
  }
  return {
    text: keepOnly(
      text,
      lines.filter((_, index) => !isCode[index]),
    ),
    open,
  };
}
