// Works out what the person did to a summary in a file, so that later folds and continuations do the same.
import { listSaid } from "../../core/facts/conversation.ts";
import type { FoldedHistory } from "../../core/facts/fact.ts";
import { layoutOf, type RecordItem } from "../../core/record/layout.ts";
import { CLIP_MARK, neutralise } from "../../core/record/quote.ts";
import type { Item } from "../../core/summary/item.ts";
import { pathsIn } from "../../core/text/paths.ts";
import { sentencesOf } from "../../core/text/sentences.ts";
import { keepOnly } from "../../core/text/spans.ts";
import { compareSentences, GAP_MARK, listAbsent } from "./whole-summary.ts";

/** The most lines of one output that count as struck out one by one. */
const MOST_STRUCK = 5;

const splitSentences = (text: string): string[] => sentencesOf(text).map((sentence) => sentence.text);
const listBullets = (summary: string): RecordItem[] => layoutOf(summary).sections.flatMap(({ items }) => items);

export function inferEdits(generated: { summary: string; items?: Item[] }, material: FoldedHistory, summary: string) {
  const { added: unknown, removed } = compareSentences(generated.summary, summary);
  const added = unknown.filter((text) => !material.history.some(({ content }) => content.includes(text)));
  const isAlike = isMadeAlike(generated.summary, summary);
  const outputs = (generated.items ?? []).flatMap(({ id, author, fate, span }) => {
    if (author !== "tool" || fate === "pointed" || !span) return [];
    const text = generated.summary.slice(span.start, span.end);
    const lost = removed.filter((sentence) => text.includes(sentence));
    const label = text.split("\n")[0] ?? "";
    // An output that has lost much is dropped. Its lines would otherwise be struck out of every other file too.
    return { id, label, text, lost, isGone: lost.length > MOST_STRUCK || !summary.includes(label) };
  });
  const bullets = listBullets(summary);
  const gone = outputs.filter(({ isGone }) => isGone);
  const deleted = isAlike
    ? removed.filter((sentence) => !gone.some(({ lost }) => lost.includes(sentence)))
    : [
        ...findDeletedWords(material, summary),
        ...outputs.flatMap(({ label, text }) => {
          const bullet = bullets.find(({ start }) => summary.startsWith(label, start));
          return bullet ? findDeletedInside(text, summary.slice(bullet.start, bullet.end), summary) : [];
        }),
      ];
  const prose = keepOnly(summary, layoutOf(summary).prose);
  return {
    added,
    prose: added.filter((text) => isAlike || prose.includes(text)).join("\n") || undefined,
    dropped: isAlike ? gone.map(({ id }) => id) : [],
    struck: [...new Set([...deleted, ...listAbsent(deleted.flatMap(listValues), summary)])],
  };
}

/** A text that was made at an earlier cut, or with another budget, lacks much that nobody deleted. */
function isMadeAlike(generated: string, summary: string): boolean {
  const newest = listBullets(generated).findLast(({ turn }) => turn)?.turn;
  const hasNewestTurn = !newest || listBullets(summary).some(({ turn }) => turn === newest);
  return hasNewestTurn && (summary.match(GAP_MARK) ?? []).every((mark) => generated.includes(mark));
}

/**
 * Holds each quoted message against its original. At any cut and budget, we mark what we leave out of a message, so a
 * sentence that is missing with no mark was deleted.
 */
function findDeletedWords(material: FoldedHistory, summary: string): string[] {
  const said = listSaid(material);
  return listBullets(summary).flatMap(({ speaker, turn, line, text }) => {
    const originals = said.flatMap((each) =>
      each.speaker === speaker && each.turn === turn ? neutralise(each.text) : [],
    );
    if (originals.some((original) => original.trim() === text)) return [];
    const original = findClosest(originals, text);
    if (!original) return [];
    const isWhole = line === undefined && !text.includes(CLIP_MARK);
    return isWhole ? listAbsent(splitSentences(original), summary) : findDeletedInside(original, text, summary);
  });
}

/** The sentences of the original that lie between two which the quotation has with no gap's mark between them. */
function findDeletedInside(original: string, quotation: string, summary: string): string[] {
  const extents = quotation
    .replace(GAP_MARK, CLIP_MARK)
    .split(CLIP_MARK)
    .map((piece) => findExtent(original, piece));
  return listAbsent(
    extents.flatMap((extent) => splitSentences(extent.replace(GAP_MARK, "\n"))),
    summary,
  );
}

/** The text that has the most words of the quotation, if it has most of them. */
function findClosest(texts: string[], quotation: string): string | undefined {
  const words = quotation.split(/\s+/);
  const counts = texts.map((text) => words.filter((word) => text.includes(word)).length);
  return texts[counts.indexOf(Math.max(words.length / 2, ...counts))];
}

/** The part of the original from the first to the last sentence that the piece has of it. */
function findExtent(original: string, piece: string): string {
  const sentences = sentencesOf(original);
  const found = splitSentences(piece).flatMap((text) => {
    const same = sentences.filter((sentence) => sentence.text === text);
    return same.length === 1 ? same : [];
  });
  return original.slice(found[0]?.start ?? 0, found.at(-1)?.end ?? 0);
}

/** The words with a digit in them, paths aside. A code or a password also stands in calls that the summary never showed. */
const listValues = (sentence: string): string[] =>
  sentence
    .split(/[\s"'`“”=:,;()<>[\]{}]+/)
    .map((word) => word.replace(/[.!?]$/, ""))
    .filter((word) => /\d/.test(word) && !pathsIn(word).length);
