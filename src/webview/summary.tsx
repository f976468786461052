// The summary in the diff, block by block, with its doubts and the selected fact marked. A search shows only its matches.
import { useEffect, useMemo, useRef } from "preact/hooks";
import { formatTokens, plural } from "../core/format.ts";
import { layoutOf, type RecordItem } from "../core/record/layout.ts";
import { FOOTER_RULE, SECTIONS, type SectionName } from "../core/record/sections.ts";
import { tokensIn } from "../core/session/message.ts";
import { SUMMARY_CLOSE, SUMMARY_OPEN } from "../core/session/wrapper.ts";
import { overlaps, type Span } from "../core/text/spans.ts";
import type { Comparison } from "../protocol/view.ts";
import { findMatches, type Highlight, marksWithin, withMarks } from "./marked-text.tsx";
import { Passage, type TextFormat } from "./passage.tsx";
import { type PageSelection, type Select, selectFact } from "./selection.ts";

interface Props {
  comparison: Comparison;
  search: string;
  /** Shows the very text that is written, with its wrapper and fences. */
  isSource: boolean;
  selection: PageSelection;
  select: Select;
}

/** A paragraph of prose, a heading, a bullet or the footer. A bullet's label runs from `start` to its `body`. */
interface Block extends Span {
  style: string;
  body: Span;
  format: TextFormat;
}

/** The first letter of a search is in nearly every block, and marking them all would hold up the typing. */
const MOST_MATCHES = 100;

function chooseFormat({ speaker, isFenced }: RecordItem, section: SectionName): TextFormat {
  if (speaker === "user" || ["words", "pin", "note", "file", "task"].includes(section)) return "verbatim";
  const isWriting = speaker
    ? ["agent", "plan", "report"].includes(speaker)
    : ["report", "instructions", "earlier"].includes(section);
  return isWriting || !isFenced ? "markdown" : "code";
}

function splitSummary(summary: string): Block[] {
  const { prose, sections, bodyEnd } = layoutOf(summary);
  const whole = (span: Span, style: string, format: TextFormat): Block => ({ ...span, body: span, style, format });
  const blocks = [
    ...prose.map((span) => whole(span, "prose", "markdown")),
    ...sections.flatMap(({ name, heading, items }) => [
      whole(
        { start: heading.start + summary.slice(heading.start).search(/\w/), end: heading.end },
        "title",
        "verbatim",
      ),
      ...items.map((item) => {
        const style = `${item.speaker ?? "plain"}${item.isFenced ? " fenced" : ""}`;
        // What follows the body on its line, such as "(deleted)", belongs to it.
        const body = { start: item.body.start, end: item.isFenced ? item.body.end : item.end };
        return { start: item.start, end: item.end, style, body, format: chooseFormat(item, name) };
      }),
    ]),
  ];
  const rule = summary.indexOf(`\n${FOOTER_RULE}\n`, bodyEnd);
  const start = rule + FOOTER_RULE.length + 2;
  const footer = summary.slice(start).split("\n")[0]?.replace(SUMMARY_CLOSE, "") ?? "";
  if (rule >= 0) blocks.push(whole({ start, end: start + footer.length }, "footer", "markdown"));
  return blocks.sort((a, b) => a.start - b.start);
}

export const findBlocks = (summary: string, search: string): Block[] =>
  splitSummary(summary).filter(({ start, end }) =>
    summary.slice(start, end).toLowerCase().includes(search.toLowerCase()),
  );

/** Lists the summary's sections with their sizes, and goes to the one that is chosen. */
export function Contents({ comparison: { summary, scale }, select }: Pick<Props, "comparison" | "select">) {
  const { sections } = layoutOf(summary);
  const measure = (start: number, end?: number) => formatTokens(scale * tokensIn(summary.slice(start, end)));
  const go = ({ currentTarget }: { currentTarget: HTMLSelectElement }) => {
    select({ span: sections[currentTarget.selectedIndex - 1]?.heading, isBlock: true, isAtTop: true });
    currentTarget.selectedIndex = 0;
  };
  if (!sections.length) return null;
  return (
    <select aria-label="Go to a part of the summary" onChange={go}>
      <option>Summary: {measure(0)}</option>
      {sections.map(({ name, heading }, index) => (
        <option key={heading.start}>
          {SECTIONS[name].title}: {measure(heading.start, sections[index + 1]?.heading.start)}
        </option>
      ))}
    </select>
  );
}

export function Summary({ comparison, search, isSource, selection, select }: Props) {
  const { summary, facts, items, verdict } = comparison;
  const root = useRef<HTMLDivElement>(null);
  // An edit moves a fact, and Restore gives it a place.
  const span = facts.find(({ id }) => id === selection.id)?.span ?? selection.span;
  useEffect(() => {
    const selected = root.current?.querySelector(".picked") ?? root.current?.querySelector(".selected");
    selected?.scrollIntoView({ block: selection.isAtTop ? "start" : "nearest" });
  }, [selection, !span]);

  const selectAt = (block: Block) => {
    if (!getSelection()?.isCollapsed) return;
    const fact = facts.find((each) => overlaps(block, each.span));
    const item = items.find((each) => overlaps(block, each.span));
    select(
      fact && !search
        ? selectFact(fact)
        : { entryId: item?.id ?? fact?.source?.entryId, span: block.body, isBlock: true },
    );
  };
  // The list is drawn again at every scroll, which thousands of lines must not be.
  const drawn = useMemo(() => {
    const marks = listMarks(comparison, selection.isBlock ? undefined : span);
    if (isSource && !search) return <Passage text={summary} format="code" marks={marks} />;
    const repeats = new Map<string, number>();
    const matching = findBlocks(summary, search);
    const blocks = (search ? matching.slice(0, MOST_MATCHES) : matching).map((block) => {
      const { start, body, style, format } = block;
      const label = summary.slice(start, body.start).replace(/\n`{3,}\s*$/, "");
      const text = summary.slice(body.start, body.end);
      // With its text as the key, a block that an edit has only moved is left as it is on the page.
      const key = label + text;
      repeats.set(key, (repeats.get(key) ?? 0) + 1);
      const name = label.replace(/^\S+\s+(?:As written:)?/, "");
      return (
        // biome-ignore lint/a11y: a shortcut for the pointer; the list of facts does the same by keyboard
        <div
          key={`${repeats.get(key)} ${key}`}
          class={`block ${style}${overlaps(block, span) ? " selected" : ""}`}
          onClick={() => selectAt(block)}
        >
          {name && <span class="label">{withMarks(name, marks, start + label.length - name.length)}</span>}
          <Passage {...{ text, format }} marks={[...findMatches(text, [search]), ...marksWithin(marks, body)]} />
        </div>
      );
    });
    const left = matching.length - blocks.length;
    if (!blocks.length) return <small>Nothing in the summary matches.</small>;
    return left
      ? [...blocks, <small key="left">Narrow the search to see {plural(left, "more passage")}.</small>]
      : blocks;
  }, [comparison, search, span, isSource]);

  const isEmpty = !summary.replace(SUMMARY_OPEN, "").replace(SUMMARY_CLOSE, "").trim();
  if (isEmpty) return <i>{verdict === "unreadable" ? "Encrypted" : "The summary is empty."}</i>;
  return <div ref={root}>{drawn}</div>;
}

const listMarks = ({ findings, links }: Comparison, selected: Span | undefined): Highlight[] => [
  ...findings.flatMap(({ drop, span = drop, severity }): Highlight[] =>
    drop && span ? [{ ...span, kind: severity === "error" ? severity : "warning" }] : [],
  ),
  ...(selected ? [{ ...selected, kind: "picked" as const }] : []),
  ...links.map(({ start, end, ...goal }): Highlight => ({ start, end, goal, kind: "reference" })),
];
