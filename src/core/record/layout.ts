// Reads a summary's structure line by line, so that an edit in one place disturbs nothing else.

import { cachedLast } from "../memo.ts";
import { SUMMARY_CLOSE, SUMMARY_OPEN } from "../session/wrapper.ts";
import type { Piece, Span } from "../text/spans.ts";
import { type Label, readLabel } from "./labels.ts";
import { withFullPaths } from "./legend.ts";
import { FOOTER_RULE, HEADING_PATTERN, SECTION_NAMES, SECTIONS, type SectionName } from "./sections.ts";

/** A bullet. Its span covers all of it, while `text` is without the label and the fences. */
export interface RecordItem extends Piece, Label {
  state?: "deleted" | "in progress";
  /** Where `text` stands. */
  body: Span;
  isFenced: boolean;
}

export interface Section {
  name: SectionName;
  heading: Span;
  items: RecordItem[];
}

export interface SummaryLayout {
  prose: Span[];
  sections: Section[];
  /** The end of the text that comes before the footer and the closing tag. */
  bodyEnd: number;
}

const HEADING = new RegExp(`^ {0,3}#{0,5}${HEADING_PATTERN}[^()]{0,80}\\)?:?$`, "i");
const BULLET = /^(?:[-*+]|\d{1,4}\.)[ \t]/;

/** The gate, the account and the links all read each edit of a summary. They share the result, so none may change it. */
export const layoutOf = cachedLast(readLayout);

function readLayout(summary: string): SummaryLayout {
  const lines = linesInside(summary);
  const layout: SummaryLayout = { prose: [], sections: [], bodyEnd: lines[0]?.start ?? 0 };
  /** The span of prose that the next line of it would extend. */
  let run: Span | undefined;
  let section: Section | undefined;
  let footerSeen = false;
  const passRecord = ({ end }: Span) => {
    run = undefined;
    layout.bodyEnd = end;
  };

  for (let index = 0; index < lines.length; index++) {
    const line = lines[index];
    // The prose follows the request in hand, and may itself start with a bullet.
    if (!line?.text && section?.name === "now") section = undefined;
    if (!line?.text) continue;
    const name = sectionNamed(line.text);
    if (name) {
      footerSeen = false;
      section = { name, heading: line, items: [] };
      layout.sections.push(section);
      passRecord(line);
    } else if (line.text === FOOTER_RULE && (section || summary.includes(SUMMARY_OPEN))) {
      if (!sectionNamed(lines[index + 1]?.text ?? "")) index++;
      footerSeen = true;
      section = undefined;
      run = undefined;
    } else if (section && BULLET.test(line.text)) {
      const { item, last } = readItem(summary, lines, index, section.name);
      section.items.push(item);
      passRecord(item);
      index = last;
    } else {
      if (!run) {
        run = { start: line.start, end: line.end };
        layout.prose.push(run);
      }
      run.end = line.end;
      if (!footerSeen) layout.bodyEnd = line.end;
    }
  }
  for (const each of layout.sections) if (each.name === "file") each.items = withFullPaths(each.items);
  return layout;
}

/** What the user, the agent and the tools said, in a record of any age. */
export const spokenItems = (sections: readonly Section[]): RecordItem[] =>
  sections.flatMap(({ items }) => items.filter(({ speaker }) => speaker));

function sectionNamed(line: string): SectionName | undefined {
  const title = HEADING.exec(line)?.[1]?.toLowerCase();
  return title ? SECTION_NAMES.find((name) => SECTIONS[name].title.toLowerCase() === title) : undefined;
}

/** The lines without the wrapper's tags, wherever edits have left those. */
function linesInside(summary: string): Piece[] {
  const lines: Piece[] = [];
  let start = 0;
  summary.split(new RegExp(`(\\n|${SUMMARY_OPEN}|${SUMMARY_CLOSE})`)).forEach((piece, index) => {
    const text = piece.trimEnd();
    if (index % 2 === 0) lines.push({ start, end: start + text.length, text });
    start += piece.length;
  });
  const opens = summary.indexOf(SUMMARY_OPEN);
  return opens >= 0 && !summary.slice(0, opens).trim() ? lines.filter((line) => line.start > opens) : lines;
}

/** The bullet at `first`, with its fenced block or its indented lines, and the index of its last line. */
function readItem(
  summary: string,
  lines: Piece[],
  first: number,
  name: SectionName,
): { item: RecordItem; last: number } {
  const textAt = (index: number) => lines[index]?.text ?? "";
  const opening = textAt(first).replace(BULLET, "");
  const { label, length } = readLabel(opening, name);
  const fence = /^`{3,}$/.exec(textAt(first + 1))?.[0];
  const start = lines[first]?.start ?? 0;
  let last = first;
  let body: Span;
  if (fence) {
    // Quoted text holds no heading of ours, so one ends a block whose closing fence was deleted.
    const endsBlock = (line: string) => line === fence || line === FOOTER_RULE || sectionNamed(line);
    let next = first + 2;
    while (next < lines.length && !endsBlock(textAt(next))) next++;
    last = textAt(next) === fence ? next : next - 1;
    while (!textAt(last)) last--;
    body = { start: lines[first + 1]?.end ?? start, end: lines[next - 1]?.end ?? start };
  } else {
    while (/^\s/.test(textAt(last + 1)) && !sectionNamed(textAt(last + 1))) last++;
    body = { start: (lines[first]?.end ?? start) - opening.length + length, end: lines[last]?.end ?? start };
  }
  const written = summary.slice(body.start, body.end).trimStart();
  body.start = body.end - written.length;
  const text = written.replace(/\r\n/g, "\n").trimEnd();
  const item: RecordItem = { start, end: lines[last]?.end ?? start, text, body, isFenced: !!fence, ...label };
  const state = name === "file" ? "deleted" : "in progress";
  if ((name === "file" || name === "task") && item.text.endsWith(` (${state})`)) {
    Object.assign(item, { state, text: item.text.slice(0, -state.length - 3) });
  }
  return { item, last };
}
