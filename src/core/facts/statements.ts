// Splits the agent's Markdown into statements that can stand alone in a summary.
import { startOf } from "../summary/quote.ts";

export interface Statement {
  text: string;
  /** The heading or the line ending in a colon that introduces it. */
  lead?: string;
  /** A list item or table row, as against a sentence of a paragraph. */
  listed: boolean;
  /** It is not the first sentence of its line. */
  continues: boolean;
}

const LONGEST_MESSAGE = 12_000;
const LONGEST_STATEMENT = 500;
const LONGEST_CODE = 160;
const SENTENCE_END =
  /(?<=[^\s\d.][.!?]|\w\d[.!?]|[.!?]["”)])(?<!\b(?:e\.g|i\.e|vs|cf|Mr|Mrs|Dr)\.) +(?=[^\p{Ll}])|(?<=[。！？])(?![」）])/u;

/** Without emphasis, link targets and pictographs that only decorate. */
export const plainText = (markdown: string): string =>
  markdown
    .replace(/\[([^[\]\n]{1,200})\]\((?!http)[^()\s]{1,400}\)/g, "$1")
    .replace(/(?<![\w*/])\*\*(?=[^\s*/])([^*\n]{1,300})\*\*/g, "$1")
    .replace(/[✅🎉🚀✨✓]\ufe0f? ?/gu, "");

export function statementsOf(message: string): Statement[] {
  const half = LONGEST_MESSAGE / 2;
  const text = message.length > LONGEST_MESSAGE ? `${startOf(message, half)}\n\n${lastLines(message, half)}` : message;
  const statements: Statement[] = [];
  let lead: string | undefined;
  let leadsParagraph = false;
  let code: string[] | undefined;
  let header: string[] | undefined;
  const add = (line: string, listed: boolean) => {
    for (const [index, sentence] of sentencesOf(line).entries()) {
      statements.push({ text: sentence, lead, listed, continues: index > 0 });
    }
  };

  for (const raw of text.split("\n")) {
    if (/^\s*(?:```|~~~)/.test(raw)) {
      // A command or a one-line fix completes its sentence. A listing is in the files.
      const snippet = code?.join("; ") ?? "";
      if (lead && code && code.length <= 2 && snippet && snippet.length <= LONGEST_CODE) add(`\`${snippet}\``, true);
      code = code ? undefined : [];
      continue;
    }
    const line = code ? raw.trim() : plainText(raw).trim();
    if (!/[\p{L}\p{N}]/u.test(line)) continue;
    if (code) {
      code.push(line);
    } else if (line.startsWith("|")) {
      const cells = line.split("|").map((cell) => cell.trim());
      if (header) add(rowText(header, cells), true);
      header ??= cells;
    } else {
      header = undefined;
      const marker = /^(?:[-*+•>]|\d{1,3}[.)]|#{1,6}) +/.exec(line)?.[0] ?? "";
      const body = line.slice(marker.length);
      const isTitle = marker.startsWith("#") || /^\s*(?:\d+\. )?\*\*[^*]{1,80}\*\*:?\s*$/.test(raw);
      if (!marker && !isTitle && !leadsParagraph) lead = undefined;
      leadsParagraph = isTitle || /[:：]$/.test(body);
      if (leadsParagraph) {
        const sentences = sentencesOf(body);
        const last = sentences.pop() ?? "";
        add(sentences.join(" "), false);
        lead = last.replace(/[:：.]$/, "");
        // It may introduce a tool call and nothing here, and still say something.
        if (!isTitle && lead.length > 40)
          statements.push({ text: `${lead}.`, listed: false, continues: sentences.length > 0 });
      } else {
        add(body, !!marker);
      }
    }
  }
  return statements;
}

const lastLines = (text: string, length: number): string => text.slice(-length).replace(/^[^\n.]*[\n.]/, "");

function rowText(header: string[], cells: string[]): string {
  const [first, ...rest] = cells.flatMap((cell, index) => (cell ? [{ cell, name: header[index] ?? "" }] : []));
  return `${first?.cell} (${rest.map(({ cell, name }) => (rest.length > 1 && name ? `${name}: ${cell}` : cell)).join(", ")})`;
}

function sentencesOf(line: string): string[] {
  const sentences: string[] = [];
  let open = false;
  for (const piece of line.split(SENTENCE_END)) {
    // A full stop between backticks ends nothing.
    sentences.push(open ? `${sentences.pop()} ${piece}` : piece.trim());
    if (piece.split("`").length % 2 === 0) open = !open;
  }
  return sentences
    .filter(Boolean)
    .map((text) => (text.length > LONGEST_STATEMENT ? `${startOf(text, LONGEST_STATEMENT)} …` : text));
}

const INTENT =
  /^(?:(?:now|next|first|then|finally|ok(?:ay)?|so|good|great|perfect|also|actually|and|but|wait)[,!]? ){0,2}(?:let me|let['’]s|I['’]ll|I will|I['’]m going to|I['’]m (?:now |also )?\w+ing|I (?:also |still )?(?:need|want) to|(?:now|next) \w+ the)\b/i;

/** Whether a statement only announces the agent's next step. */
export const isNarration = (text: string): boolean => INTENT.test(text);
