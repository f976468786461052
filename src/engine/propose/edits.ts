// The person's edits: a diff, sentence by sentence, against the generated text, which can be applied to a new one.
import { diffArrays } from "diff";
import { SPEAKER_PATTERN } from "../../core/record/labels.ts";
import { layoutOf, spokenItems } from "../../core/record/layout.ts";
import type { SummaryEdit } from "../lifecycle/records.ts";

interface EditedText {
  generated: string;
  summary: string;
  unappliedEdits?: SummaryEdit[];
}

/** A sentence, or a line that holds none, with the white space before it. */
interface Unit {
  gap: string;
  text: string;
  inProse: boolean;
  isDeleted?: boolean;
}

const UNIT = /(\s*)(\S.*?(?:(?<=[^\d\s][.!?])(?=\s)|(?<=[。！？])|$))/gm;

/** A speaker's label or a fence. It is the record's own, and nobody's sentence. */
const FRAME = new RegExp(`${SPEAKER_PATTERN}.*:$|^\`{3,}$`);

function splitUnits(summary: string): Unit[] {
  const { prose, sections } = layoutOf(summary);
  const proseEnd = prose[0]?.end ?? 0;
  const labelled = sections.flatMap(({ name, items }) => (name === "conversation" ? items : []));
  const starts = [
    0,
    ...labelled.flatMap(({ speaker, isFenced, text, start, body }) =>
      speaker && text && !isFenced ? start + summary.slice(start, body.start).trimEnd().length : [],
    ),
  ];
  return starts.flatMap((start, part) =>
    [...summary.slice(start, starts[part + 1]).matchAll(UNIT)].map(({ 1: gap = "", 2: text = "", index }) => {
      return { gap, text: text.trimEnd(), inProse: start + index < proseEnd };
    }),
  );
}

export const hasEdits = ({ generated, summary, unappliedEdits }: EditedText): boolean =>
  summary !== generated || !!unappliedEdits?.length;

/** All edits of a proposal, whether its summary shows them or not. */
export const listEdits = ({ generated, summary, unappliedEdits = [] }: EditedText): SummaryEdit[] => [
  ...diffSummaries(generated, summary),
  ...unappliedEdits,
];

export function diffSummaries(before: string, after: string): SummaryEdit[] {
  if (before === after) return [];
  const [old, now] = [splitUnits(before), splitUnits(after)];
  const textsOf = (units: Unit[]) => units.map(({ text }) => text);
  const [oldTexts, newTexts] = [new Set(textsOf(old)), new Set(textsOf(now))];
  const edits: SummaryEdit[] = [];
  let [inOld, inNew] = [0, 0];
  let replaced: string[] = [];
  for (const { added, removed, value } of diffArrays(textsOf(old), textsOf(now))) {
    for (const text of value) {
      if (removed) {
        edits.push({ type: "delete", ...placeAt(old, inOld), isRepeated: newTexts.has(text) });
      } else if (added) {
        const place = placeAt(now, inNew);
        // A correction goes where the sentence that it corrects is, wherever that has moved.
        edits.push({ type: "insert", ...place, after: [...replaced, ...place.after], isRepeated: oldTexts.has(text) });
      }
      replaced = removed ? [text] : [];
      if (!added) inOld++;
      if (!removed) inNew++;
    }
  }
  return edits;
}

/** A unit with what it follows: the one before it and, in the record, its section's heading. */
function placeAt(units: Unit[], index: number): Omit<SummaryEdit, "type" | "isRepeated"> {
  const { gap = "", text = "", inProse = true } = units[index] ?? {};
  const heading = inProse ? undefined : units.findLast((unit, at) => at < index && unit.text.startsWith("#"));
  return {
    gap,
    text,
    gapAfter: units[index + 1]?.gap ?? "",
    inProse,
    after: [units[index - 1], heading].flatMap((unit) => unit?.text ?? []),
  };
}

/** What was written is always placed, at worst at the end of the prose. A deletion waits until its text is there. */
export function applyEdits(summary: string, edits: SummaryEdit[]): { text: string; unapplied: SummaryEdit[] } {
  if (!edits.length) return { text: summary, unapplied: [] };
  const units = splitUnits(summary);
  const unapplied = edits.filter((edit) => edit.type === "delete" && !markDeleted(units, edit));
  if (unapplied.length === edits.length) return { text: summary, unapplied };
  let last = -1;
  for (const edit of edits) if (edit.type === "insert") last = insert(units, edit, last);
  return { text: joinUnits(units), unapplied };
}

function markDeleted(units: Unit[], { text, after, inProse, isRepeated }: SummaryEdit): boolean {
  const same = units.filter((unit) => unit.text === text && !unit.isDeleted);
  const inPlace = same.find((unit) => units[units.indexOf(unit) - 1]?.text === after[0]);
  const one = inPlace ?? same.find((unit) => inProse && unit.inProse);
  const meant = isRepeated ? same.filter((unit) => unit === one) : same;
  for (const unit of meant) unit.isDeleted = true;
  return meant.length > 0;
}

/** Gives the index at which the text now stands. `last` is that of the insertion before it. */
function insert(units: Unit[], { text, gap, gapAfter, after, inProse, isRepeated }: SummaryEdit, last: number): number {
  const isPresent = (unit?: Unit) => unit?.text === text && !unit.isDeleted;
  if (!isRepeated && units.some(isPresent)) return units.findIndex(isPresent);
  const find = (anchor: string) => {
    if (units[last]?.text === anchor) return last;
    const inSamePart = units.findIndex((unit) => unit.text === anchor && unit.inProse === inProse);
    return inSamePart >= 0 || inProse ? inSamePart : units.findIndex((unit) => unit.text === anchor);
  };
  const anchored = after.map(find).find((index) => index >= 0);
  const endOfProse = units.findLastIndex((unit) => unit.inProse);
  const at = (anchored ?? Math.max(0, endOfProse)) + 1;
  const next = units[at];
  if (isPresent(next)) return at;
  if (next) next.gap = widerGap(next.gap, gapAfter);
  units.splice(at, 0, { text, gap: anchored === undefined ? "\n\n" : gap, inProse: inProse || anchored === undefined });
  return at;
}

const widerGap = (gap: string, other: string): string =>
  other.split("\n").length > gap.split("\n").length ? other : gap;

/** What follows a deleted unit takes over its line or paragraph break. */
function joinUnits(units: Unit[]): string {
  let [text, pending] = ["", ""];
  for (const unit of units) {
    const gap = widerGap(unit.gap, pending);
    pending = unit.isDeleted ? gap : "";
    if (!unit.isDeleted) text += gap + unit.text;
  }
  return text;
}

/** The sentences that an edit of this type brought in or took out. One that only moved is neither. */
export const changedSentences = (edits: SummaryEdit[], type: SummaryEdit["type"]): string[] =>
  edits.flatMap((edit) => (edit.type === type && !edit.isRepeated && !FRAME.test(edit.text) ? edit.text : []));

/**
 * The summary without these sentences. A quoted message keeps its label and its fences for as long as any of its text
 * is left, so that nothing is put in another speaker's mouth.
 */
export function withoutSentences(summary: string, sentences: string[]): string {
  if (!sentences.length) return summary;
  const deletion = { type: "delete" as const, gap: "", gapAfter: "", after: [], inProse: false, isRepeated: false };
  const edits = sentences.map((text) => ({ ...deletion, text }));
  const { text } = applyEdits(summary, edits);
  const emptied = spokenItems(layoutOf(text).sections).filter((item) => !item.text);
  return emptied.reduceRight((rest, { start, end }) => rest.slice(0, start - 1) + rest.slice(end), text);
}
