// A whole summary that was edited elsewhere is written as it is. What we did not generate in it is checked as prose.
import { type Finding, type Judgement, verdictOf } from "../../core/gate/judgement.ts";
import { layoutOf } from "../../core/record/layout.ts";
import { COMPUTED_OPENING } from "../../core/record/opening.ts";
import type { Entry } from "../../core/session/message.ts";
import { SUMMARY_CLOSE, SUMMARY_OPEN } from "../../core/session/wrapper.ts";
import type { Item } from "../../core/summary/item.ts";
import { sentencesOf } from "../../core/text/sentences.ts";
import { blank, keepOnly, type Piece, type Span } from "../../core/text/spans.ts";

/** A shorter passage would also be struck out of texts that the person never meant. */
const MIN_STRUCK = 8;
/** The most lines of one output that count as struck out one by one. */
const MOST_STRUCK = 5;

/** Stands where a summary leaves something out for lack of room. */
const GAP_MARK = /\[…\] from line .*|\[… [^\]\n]{1,80} …\]/g;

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
  const [had, has] = [new Set(before), new Set(after)];
  return {
    added: after.filter((text) => !had.has(text)),
    removed: [...had].filter((text) => !has.has(text) && text.length >= MIN_STRUCK && !edited.includes(text)),
  };
}

/** What the person did to a generated summary to arrive at this text, as far as that can be told. */
export function inferEdits(generated: { summary: string; items?: Item[] }, history: readonly Entry[], summary: string) {
  const { added: unknown, removed } = compareSentences(generated.summary, summary);
  const added = unknown.filter((text) => !history.some(({ content }) => content.includes(text)));
  if (!isMadeAlike(generated.summary, summary)) {
    const prose = keepOnly(summary, layoutOf(summary).prose);
    return {
      added,
      prose: added.filter((text) => prose.includes(text)).join("\n") || undefined,
      dropped: [],
      struck: [],
    };
  }
  // An output that has lost much is dropped. Its lines would otherwise be struck out of every other file too.
  const gone = (generated.items ?? []).flatMap(({ id, author, fate, span }) => {
    const text = author === "tool" && fate !== "pointed" && span ? generated.summary.slice(span.start, span.end) : "";
    const isCut = removed.filter((sentence) => text.includes(sentence)).length > MOST_STRUCK;
    return isCut || !summary.includes(text.split("\n")[0] ?? "") ? { id, text } : [];
  });
  const struck = removed.filter((sentence) => !gone.some(({ text }) => text.includes(sentence)));
  return { added, prose: added.join("\n") || undefined, dropped: gone.map(({ id }) => id), struck };
}

/** A text that was made at an earlier cut, or with another budget, lacks much that nobody deleted. */
function isMadeAlike(generated: string, summary: string): boolean {
  const turns = layoutOf(generated).sections.flatMap(({ items }) => items.flatMap(({ turn }) => turn ?? []));
  const hasNewestTurn = !turns.length || new RegExp(`, turn ${turns.at(-1)}\\b`).test(summary);
  return hasNewestTurn && (summary.match(GAP_MARK) ?? []).every((mark) => generated.includes(mark));
}

const overlaps = (a: Span, b?: Span): boolean => !!b && a.start < b.end && b.start < a.end;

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
  const more = judge(keepOnly(summary, [...prose, ...spans])).findings.filter(isNew);
  // What goes with a sentence was worked out without the record around it.
  const findings = [
    ...more.map((finding) => ({ ...finding, drop: finding.drop && finding.span })),
    ...judgement.findings,
  ];
  return { ...judgement, findings, verdict: verdictOf(findings) };
}
