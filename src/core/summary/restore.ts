// Puts missing facts back into a summary's record.
import type { Fact } from "../facts/fact.ts";
import { layoutOf, type RecordItem, type Section, type SummaryLayout } from "../record/layout.ts";
import { CLIP_MARK } from "../record/quote.ts";
import { recordedFinder } from "../record/recorded.ts";
import { SECTION_NAMES, type SectionName, SOME_LEFT_OUT, sectionText } from "../record/sections.ts";
import type { Piece } from "../text/spans.ts";
import { factBullet, sectionOf } from "./fact-bullet.ts";

const insertion = (at: number, text: string): Piece => ({ start: at, end: at, text });

/** The summary with `facts` put back in their sections, in the order of `all`. Everything else stays as it is. */
export function restoreFacts(summary: string, facts: Fact[], all: Fact[]): string {
  const wanted = new Set(facts.map(({ id }) => id));
  const ordered = [...new Map([...all, ...facts].map((fact) => [fact.id, fact])).values()];
  return SECTION_NAMES.reduce((text, name) => {
    const siblings = ordered.filter((fact) => sectionOf(fact) === name);
    if (name === "conversation") siblings.sort((a, b) => (a.source?.turn ?? 0) - (b.source?.turn ?? 0));
    const missing = siblings.filter(({ id }) => wanted.has(id));
    if (!missing.length) return text;
    const layout = layoutOf(text);
    const section = layout.sections.find((candidate) => candidate.name === name);
    return applyEdits(text, section ? mend(section, siblings, wanted) : [addSection(layout, name, missing)]);
  }, summary);
}

function addSection({ sections, bodyEnd }: SummaryLayout, added: SectionName, facts: Fact[]): Piece {
  const text = sectionText(added, facts.map(factBullet));
  const next = sections.find(({ name }) => SECTION_NAMES.indexOf(name) > SECTION_NAMES.indexOf(added));
  return next ? insertion(next.heading.start, `${text}\n\n`) : insertion(bodyEnd, `\n\n${text}\n`);
}

function mend(section: Section, siblings: Fact[], wanted: Set<string>): Piece[] {
  const findWhole = recordedFinder([section]);
  const taken = new Set(siblings.map(findWhole));
  const partial = new Set(
    section.items.filter((item) => !taken.has(item) && item.speaker !== "agent" && item.speaker !== "tools"),
  );
  const edits: Piece[] = [];
  let at = section.heading.end;
  let complete = true;
  for (const fact of siblings) {
    const whole = findWhole(fact);
    const item = whole ?? [...partial].find((candidate) => isShortened(candidate, fact));
    if (item) partial.delete(item);
    if (!wanted.has(fact.id)) complete &&= !!item || !fact.mustKeep;
    else if (item && !whole) edits.push({ start: item.start, end: item.end, text: factBullet(fact) });
    else if (!item) {
      at = Math.max(at, endOfEarlier(section, fact));
      edits.push(insertion(at, `\n${factBullet(fact)}`));
    }
    at = item?.end ?? at;
  }
  const notice = complete && section.items.find(({ text }) => `- ${text}` === SOME_LEFT_OUT);
  return notice ? [...edits, { start: notice.start - 1, end: notice.end, text: "" }] : edits;
}

/** In the conversation, the end of the last bullet that is known to come before the fact. */
function endOfEarlier({ name, items }: Section, { source }: Fact): number {
  if (name !== "conversation" || !source) return 0;
  const isEarlier = ({ turn, line = source.line }: RecordItem) =>
    (turn ?? source.turn) < source.turn || line < source.line;
  return items.findLast(isEarlier)?.end ?? 0;
}

/** Whether a bullet holds the fact without its middle or without its question. */
function isShortened(item: RecordItem, { text, source }: Fact): boolean {
  if (item.turn !== undefined && item.turn !== source?.turn) return false;
  const [start = "", ...rest] = item.text.split(CLIP_MARK).map((piece) => piece.trim());
  return rest.length ? text.startsWith(start) && text.endsWith(rest.at(-1) ?? "") : text === start;
}

function applyEdits(text: string, edits: Piece[]): string {
  let result = "";
  let from = 0;
  for (const edit of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    result += text.slice(from, edit.start) + edit.text;
    from = Math.max(from, edit.end);
  }
  return result + text.slice(from);
}
