import type { Fact, FactKind } from "../facts/fact.ts";
import { layoutOf, type RecordItem, type Section, type SummaryLayout } from "../record/layout.ts";
import { CLIP_MARK } from "../record/quote.ts";
import { SECTION_NAMES, SOME_LEFT_OUT, sectionText } from "../record/sections.ts";
import type { Span } from "../text/spans.ts";
import { factBullet } from "./fact-bullet.ts";

interface Insertion extends Span {
  text: string;
}

const insertion = (at: number, text: string): Insertion => ({ start: at, end: at, text });

/** The summary with `facts` put back in their sections, in the order of `all`. Everything else stays as it is. */
export function restoreFacts(summary: string, facts: Fact[], all: Fact[]): string {
  const wanted = new Set(facts.map(({ id }) => id));
  const ordered = [...new Map([...all, ...facts].map((fact) => [fact.id, fact])).values()];
  return SECTION_NAMES.reduce((text, name) => {
    const siblings = ordered.filter(({ kind }) => kind === name);
    const missing = siblings.filter(({ id }) => wanted.has(id));
    if (!missing[0]) return text;
    const layout = layoutOf(text);
    const section = layout.sections.find((candidate) => candidate.name === name);
    return applyEdits(text, section ? mend(section, siblings, wanted) : [addSection(layout, missing[0].kind, missing)]);
  }, summary);
}

function addSection({ sections, bodyEnd }: SummaryLayout, kind: FactKind, facts: Fact[]): Insertion {
  const text = sectionText(kind, facts.map(factBullet));
  const next = sections.find(({ name }) => SECTION_NAMES.indexOf(name) > SECTION_NAMES.indexOf(kind));
  return next ? insertion(next.heading.start, `${text}\n\n`) : insertion(bodyEnd, `\n\n${text}\n`);
}

function mend(section: Section, siblings: Fact[], wanted: Set<string>): Insertion[] {
  const takeItem = itemFinder(section.items);
  const edits: Insertion[] = [];
  let at = section.heading.end;
  let complete = true;
  for (const fact of siblings) {
    const item = takeItem(fact);
    if (!wanted.has(fact.id)) complete &&= !!item || !fact.mustKeep;
    else if (!item) edits.push(insertion(at, `\n${factBullet(fact)}`));
    else if (item.text !== fact.text || item.question !== fact.question)
      edits.push({ ...item, text: factBullet(fact) });
    at = item?.end ?? at;
  }
  const notice = complete && section.items.find(({ text }) => `- ${text}` === SOME_LEFT_OUT);
  return notice ? [...edits, { start: notice.start - 1, end: notice.end, text: "" }] : edits;
}

/** Finds the bullet that holds a fact, whole or as the budget shortened it. Each is found once. */
function itemFinder(items: RecordItem[]): (fact: Fact) => RecordItem | undefined {
  const keyOf = ({ text, question }: RecordItem | Fact, turn?: number) => `${question ?? ""}\n${turn ?? ""}\n${text}`;
  const whole = new Map(items.map((item) => [keyOf(item, item.turn), item]));
  const shortened = new Set(items.filter(({ text }) => text.includes(CLIP_MARK)));
  return (fact) => {
    const { text, source } = fact;
    const forms = [fact, { ...fact, question: undefined }].flatMap((form) => [keyOf(form, source?.turn), keyOf(form)]);
    const key = forms.find((form) => whole.has(form));
    const item = key ? whole.get(key) : [...shortened].find((candidate) => isShortened(candidate, text, source?.turn));
    if (item) {
      whole.delete(keyOf(item, item.turn));
      shortened.delete(item);
    }
    return item;
  };
}

function isShortened(item: RecordItem, text: string, turn?: number): boolean {
  if (item.turn !== undefined && item.turn !== turn) return false;
  const pieces = item.text.split(CLIP_MARK).map((piece) => piece.trim());
  return text.startsWith(pieces[0] ?? "") && text.endsWith(pieces.at(-1) ?? "");
}

function applyEdits(text: string, edits: Insertion[]): string {
  let result = "";
  let from = 0;
  for (const edit of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    result += text.slice(from, edit.start) + edit.text;
    from = Math.max(from, edit.end);
  }
  return result + text.slice(from);
}
