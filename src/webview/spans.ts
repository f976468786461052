// Finds a span of a Markdown text in its rendering.
import type { Span } from "../core/text/spans.ts";

export const BLOCKS = "[data-lines]:not(:has([data-lines]))";
const LETTERS = /[\p{L}\p{N}]/gu;

/** Gives the test for whether a rendered block holds any part of the span. */
export function holding(source: string, span: Span | undefined): (block: HTMLElement) => boolean {
  if (!span) return () => false;
  const lineAt = (offset: number) => source.slice(0, offset).split("\n").length - 1;
  const [first, last] = [lineAt(span.start), lineAt(Math.max(span.start, span.end - 1))];
  return ({ dataset }) => {
    const [from = 0, to = 0] = (dataset.lines ?? "").split("-").map(Number);
    return from <= last && to > first;
  };
}

/** Rendering changes punctuation, so the span is matched by its letters. Failing that, it is its whole blocks. */
export function rangeOf(root: HTMLElement, source: string, span: Span): Range {
  const blocks = [...root.querySelectorAll<HTMLElement>(BLOCKS)].filter(holding(source, span));
  const places: { node: Node; index: number }[] = [];
  let shown = "";
  for (const block of blocks) {
    const walker = document.createTreeWalker(block, NodeFilter.SHOW_TEXT);
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      for (const { 0: letter, index } of (node.nodeValue ?? "").matchAll(LETTERS)) {
        shown += letter;
        for (let unit = 0; unit < letter.length; unit++) places.push({ node, index: index + unit });
      }
    }
  }
  const wanted = source.slice(span.start, span.end).match(LETTERS)?.join("") ?? "";
  const at = shown.indexOf(wanted);
  const [first, last] = at < 0 ? [places[0], places.at(-1)] : [places[at], places[at + wanted.length - 1]];
  const range = new Range();
  if (first && last) {
    range.setStart(first.node, first.index);
    range.setEnd(last.node, last.index + 1);
  }
  return range;
}
