// A whole summary that was edited elsewhere is written as it is. What we did not generate in it is checked as prose.
import { type Finding, type Judgement, verdictOf } from "../../core/gate/judgement.ts";
import { PLACE_PATTERN } from "../../core/record/labels.ts";
import { layoutOf } from "../../core/record/layout.ts";
import { COMPUTED_OPENING } from "../../core/record/opening.ts";
import { SUMMARY_CLOSE, SUMMARY_OPEN } from "../../core/session/wrapper.ts";
import { sentencesOf } from "../../core/text/sentences.ts";
import { blank, keepOnly, overlaps, type Piece } from "../../core/text/spans.ts";

/** A shorter passage would also be struck out of texts that the person never meant. */
const MIN_STRUCK = 8;

/** Stands where a summary leaves something out for lack of room. */
export const GAP_MARK = new RegExp(
  `\\[…\\] from ${PLACE_PATTERN}|\\[… (?:clipped|struck out|lines \\d+–\\d+) …\\]`,
  "g",
);

/** The sentences of a summary, without our own wording: wrapper, opening, headings, labels and the marks of gaps. */
function listSentences(summary: string): Piece[] {
  const frames = layoutOf(summary).sections.flatMap(({ heading, items }) => [
    heading,
    ...items.map(({ start, body }) => ({ start, end: body.start })),
  ]);
  const between = [...frames, { start: summary.length }].map(({ start }, index) => {
    return { start: frames[index - 1]?.end ?? 0, end: start };
  });
  const text = [SUMMARY_OPEN, SUMMARY_CLOSE, COMPUTED_OPENING, GAP_MARK].reduce<string>(
    (rest, ours) => rest.replace(ours, blank),
    keepOnly(summary, between),
  );
  return sentencesOf(text).filter((sentence) => /[\p{L}\p{N}]/u.test(sentence.text));
}

/** The sentences that only the edited text has, and those that it no longer has anywhere. */
export function compareSentences(generated: string, edited: string): { added: string[]; removed: string[] } {
  const [before = [], after = []] = [generated, edited].map((text) => listSentences(text).map((each) => each.text));
  const had = new Set(before);
  return { added: after.filter((text) => !had.has(text)), removed: listAbsent([...had], edited) };
}

/** Those of the passages that are nowhere in the text, and long enough to be struck out. */
export const listAbsent = (passages: string[], text: string): string[] =>
  passages.filter((passage) => passage.length >= MIN_STRUCK && !text.includes(passage));

/** The gate trusts the record, so the added sentences that stand in it are put to the gate again, without it. */
export function judgeWithAdditions(judge: (summary: string) => Judgement, summary: string, added: string[] = []) {
  const judgement = judge(summary);
  if (!added.length) return judgement;
  const { prose } = layoutOf(summary);
  const texts = new Set(added);
  const spans = listSentences(summary).filter(
    (each) => texts.has(each.text) && !prose.some((span) => overlaps(span, each)),
  );
  if (!spans.length) return judgement;
  const isNew = ({ check, span }: Finding) =>
    check !== "cut-off" &&
    spans.some((each) => overlaps(each, span)) &&
    !judgement.findings.some((known) => known.drop && overlaps(known.drop, span));
  // In brackets, a line would pass for a template's placeholder.
  const more = judge(keepOnly(summary, [...prose, ...spans]).replace(/\[…|…\]/g, blank)).findings.filter(isNew);
  // What goes with a sentence was worked out without the record around it.
  const findings = [
    ...more.map((finding) => ({ ...finding, drop: finding.drop && finding.span })),
    ...judgement.findings,
  ];
  return { ...judgement, findings, verdict: verdictOf(findings) };
}
