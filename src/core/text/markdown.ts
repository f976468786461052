// Markdown as a flat list of lines, each with its part in the whole, and without its code blocks.

import MarkdownIt from "markdown-it";
import { linesOf } from "./sentences.ts";
import { keepOnly, type Span } from "./spans.ts";

export interface OutlineLine {
  kind: "title" | "text" | "code";
  text: string;
  /** How many lists it is inside. A table counts as a list of its rows. */
  depth: number;
}

const markdown = new MarkdownIt("zero")
  .enable(["heading", "list", "fence", "table", "blockquote", "hr"])
  .disable("inline");
const ALL_BOLD = /^(?:\d+\. )?\*\*[^*]{1,80}\*\*:?$/;

/** Without emphasis, link targets and pictographs that only decorate. A cross or a warning sign says something. */
export const plainText = (text: string): string =>
  text
    .replace(/\[([^[\]\n]{1,200})\]\((?!http)[^()\s]{1,400}\)/g, "$1")
    .replace(/(?<![\w*/])\*\*(?=[^\s*/])([^*\n]{1,300})\*\*/g, "$1")
    .replace(/(?<![`"'])[✅✨✓\u{1f300}-\u{1faff}]\ufe0f? ?/gu, "");

export function outlineOf(message: string): OutlineLine[] {
  // Most of an agent's messages are one plain line.
  if (/^\p{L}.*$/u.test(message)) return [{ kind: "text", text: plainText(message).trim(), depth: 0 }];
  const lines: OutlineLine[] = [];
  let depth = 0;
  let header: string[] | undefined;
  let cells: string[] = [];
  const add = (kind: OutlineLine["kind"], text: string, deeper = 0) => {
    if (/[\p{L}\p{N}]/u.test(text)) lines.push({ kind, text: text.trim(), depth: depth + deeper });
  };
  // Agents write lists that CommonMark would run into the paragraph before them, or take out of their item.
  const source = message
    .replace(/^( *)• /gm, "$1- ")
    .replace(/:\n(?=\d+\. )/g, ":\n\n")
    .replace(/^(\d{1,2}\. .*)((?:\n(?!\d{1,2}\. |#|```).+)+)/gm, (item, first, rest) =>
      rest.includes("\n- ") ? first + rest.replaceAll("\n", "\n    ") : item,
    );
  markdown.parse(source, {}).forEach(({ type, content, nesting }, index, tokens) => {
    const parent = tokens[index - 1]?.type;
    if (type.startsWith("list_item")) depth += nesting;
    else if (type === "fence") add("code", content);
    else if (type === "table_open") header = undefined;
    else if (parent === "th_open" || parent === "td_open") cells.push(plainText(content));
    else if (type === "tr_close") {
      if (header) add("text", rowText(header, cells), 1);
      header ??= cells;
      cells = [];
    } else if (type === "inline") {
      for (const line of content.split("\n")) {
        if (/^`[^`]+`$/.test(line) && !depth) add("code", line.slice(1, -1));
        else add(parent === "heading_open" || ALL_BOLD.test(line.trim()) ? "title" : "text", plainText(line));
      }
    }
  });
  return lines;
}

function rowText(header: string[], cells: string[]): string {
  const [first, ...rest] = cells.flatMap((cell, index) => (cell ? [{ cell, name: header[index] ?? "" }] : []));
  const details = rest.map(({ cell, name }) => (rest.length > 1 && name ? `${name}: ${cell}` : cell)).join(", ");
  return `${first?.cell ?? ""}${details && ` (${details})`}`;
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
