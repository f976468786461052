// Splits the agent's Markdown into statements that can stand alone in a summary.

import { startOf } from "../record/quote.ts";
import { type OutlineLine, outlineOf } from "../text/markdown.ts";
import { sentencesOf } from "../text/sentences.ts";

/** A heading, or a line that introduces what follows it. */
export interface Lead {
  text: string;
  /** How many list items it introduces. */
  items: number;
}

export interface Statement {
  text: string;
  lead?: Lead;
  /** A list item or table row, as against a sentence of a paragraph. */
  listed: boolean;
  /** It is not the first sentence of its line. */
  continues: boolean;
}

export const LONGEST_MESSAGE = 12_000;
const LONGEST_STATEMENT = 500;
const LONGEST_CODE = 160;
const LONGEST_LABEL = 120;
const COLON = /[:：]$/;
/** Without what its colon introduced, such a sentence says nothing. */
const UNFINISHED =
  /^here\b|\b(?:like this|the following|these \w+$|(?:need|want|have|going) to \w+$)|\b(?:have|has|also|with|is|are|was|be|by|to|as|like|this|these|following|follows|from|run|use|shows?)$/i;

export function statementsOf(message: string): Statement[] {
  const half = LONGEST_MESSAGE / 2;
  const text = message.length > LONGEST_MESSAGE ? `${startOf(message, half)}\n\n${lastLines(message, half)}` : message;
  const statements: Statement[] = [];
  /** Each leads the lines that are deeper than it. */
  let open: { lead: Lead; depth: number }[] = [];
  /** A title also leads the paragraph right after it. */
  let title: Lead | undefined;

  withSnippets(outlineOf(text)).forEach(({ kind, text, depth }, index, lines) => {
    open = open.filter((outer) => outer.depth < depth);
    const lead = title ?? open.at(-1)?.lead;
    title = undefined;
    if (kind === "code") return;
    const unnumbered = text.replace(/^\d{1,2}\. /, "");
    const sentences = kind === "title" ? [unnumbered] : clippedSentences(unnumbered);
    const next = lines[index + (lines[index + 1]?.kind === "code" ? 2 : 1)];
    const opensList = (next?.depth ?? 0) > depth;
    const isLabel = depth > 0 && sentences.length === 1 && text.length <= LONGEST_LABEL;
    if ((kind === "title" && !depth) || (opensList && (COLON.test(text) || isLabel))) {
      const inner = { text: (sentences.pop() ?? "").replace(/[:：.!]+$/, ""), items: 0 };
      // "It:" or "Shows:" means something only under what led it.
      if (lead && kind !== "title" && !sentences.length && inner.text.length < 12)
        inner.text = `${lead.text}: ${inner.text}`;
      open.push({ lead: inner, depth });
      if (!opensList) title = inner;
    } else if (COLON.test(text)) {
      const last = (sentences.pop() ?? "").slice(0, -1);
      if (last.length > 20 && !UNFINISHED.test(last)) sentences.push(`${last}.`);
    }
    if (lead && depth && sentences.length) lead.items++;
    statements.push(...sentences.map((text, place) => ({ text, lead, listed: depth > 0, continues: place > 0 })));
  });
  return statements;
}

const lastLines = (text: string, length: number): string => text.slice(-length).replace(/^[^\n.]*[\n.]/, "");

/** A command or a one-line fix completes the sentence before it. A listing stays, to end its title's reach. */
function withSnippets(lines: OutlineLine[]): OutlineLine[] {
  return lines.flatMap((line, index) => {
    const next = lines[index + 1];
    if (line.kind === "code") return [line];
    if (next?.kind !== "code" || !(COLON.test(line.text) || line.kind === "title")) return [line];
    const code = next.text.split("\n").map((each) => each.trim());
    if (code.length > 2 || next.text.length > LONGEST_CODE) return [line];
    return [
      {
        ...line,
        kind: "text",
        text: `${line.text.replace(COLON, "")}: \`${code.join(/[;:{,]$/.test(code[0] ?? "") ? " " : "; ")}\``,
      },
    ];
  });
}

/** A sentence that opens in lower case cannot stand alone, so it stays with the one before it. */
function clippedSentences(line: string): string[] {
  const starts = sentencesOf(line).filter(({ text }, index) => !index || !/^\p{Ll}/u.test(text));
  return starts
    .map(({ start }, index) => line.slice(start, starts[index + 1]?.start).trim())
    .map((text) => (text.length > LONGEST_STATEMENT ? `${startOf(text, LONGEST_STATEMENT)} …` : text));
}

const INTENT =
  /^(?:(?:for now|now|next|first|then|finally|ok(?:ay)?|so|good|great|perfect|also|actually|and|but|wait)[,!]? ){0,2}(?:let me|let['’]s|I['’]ll|I will|I['’]m going to|I['’]m (?:now |also )?\w+ing|(?:I|we) (?:also |still |just )?(?:need to|want to|should)|(?:now|next)(?! (?:that|I (?:see|understand))\b)|(?:starting|checking|running|looking|reading|updating|continuing) |(?:need|time|going|ready) to|(?:add|check|verify|update|fix|create|remove|run|try|move|rename) (?:the|a|an|if|that|whether|this|it))\b/i;

/** Whether a statement only announces the agent's next step. */
export const isNarration = (text: string): boolean => INTENT.test(text);
