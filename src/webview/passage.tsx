// A text of the session or of the summary, of which the person can select a part to strike out.
import { useEffect, useMemo, useState } from "preact/hooks";
import { CLIP_MARK } from "../core/record/quote.ts";
import { drawMarkdown } from "./markdown.tsx";
import { type Highlight, withMarks } from "./marked-text.tsx";

export type TextFormat = "markdown" | "verbatim" | "code";

/** Marks count from the start of `text`. */
export function Passage({ text, format, marks }: { text: string; format: TextFormat; marks: Highlight[] }) {
  const content = useMemo(
    () => (format === "markdown" ? drawMarkdown(text, marks) : withMarks(text, marks)),
    [text, format, JSON.stringify(marks)],
  );
  return <div class={`passage ${format}`}>{content}</div>;
}

/** What is selected in each passage, without the marks of where a text was clipped. */
function readSelection(): string[] {
  const selection = getSelection();
  if (!selection?.rangeCount || selection.isCollapsed) return [];
  const selected = selection.getRangeAt(0);
  return [...document.querySelectorAll(".passage")]
    .filter((element) => selected.intersectsNode(element))
    .flatMap((element) => {
      const range = new Range();
      range.selectNodeContents(element);
      if (element.contains(selected.startContainer)) range.setStart(selected.startContainer, selected.startOffset);
      if (element.contains(selected.endContainer)) range.setEnd(selected.endContainer, selected.endOffset);
      return range.toString().split(CLIP_MARK);
    })
    .map((text) => text.replace(/^…|…$/g, "").trim())
    .filter(Boolean);
}

export function useSelectedPassages(): string[] {
  const [passages, setPassages] = useState<string[]>([]);
  useEffect(() => {
    const update = () => setPassages(readSelection());
    document.addEventListener("selectionchange", update);
    return () => document.removeEventListener("selectionchange", update);
  }, []);
  return passages;
}
