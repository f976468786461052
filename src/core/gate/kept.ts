// Marks each fact as quoted, probably kept or missing.

import type { Fact, FactKind } from "../facts/fact.ts";
import { oneLine } from "../format.ts";
import { positionsOf } from "../lists.ts";
import { cached, lazy } from "../memo.ts";
import { COMPUTED_OPENING } from "../record/opening.ts";
import { recordedFinder } from "../record/recorded.ts";
import { RESTORED_BY_AGENT, type SectionName, UNNAMED } from "../record/sections.ts";
import { baseName, filesIn, segmentsOf } from "../text/paths.ts";
import { blank, keepOnly, type Span } from "../text/spans.ts";
import { placedWords, wordsOf } from "../text/words.ts";
import type { FactCheck } from "./judgement.ts";
import { paraphraseFinder, statementReader } from "./paraphrase.ts";
import type { ParsedSummary } from "./prose.ts";
import { NEGATION } from "./vocabulary.ts";

const MAX_PLACES = 300;
const ECHOING: SectionName[] = ["now", "report", "working", "kept"];

export function prepareFactChecks(facts: readonly Fact[]): (draft: ParsedSummary) => FactCheck[] {
  const wordsIn = cached(wordsOf);
  const statementsOf = statementReader();
  const statementsIn = cached(statementsOf);
  const paths = lazy(() => positionsOf(facts.map((fact) => (fact.kind === "file" ? [baseName(fact.text)] : []))));

  return ({ summary, sections }) => {
    const findRecorded = recordedFinder(sections);
    // The agent's echo of a request, its start in our opening, or a path in a line of steps, does not keep the fact.
    const searched = lazy(() => {
      const others = sections.flatMap(({ name, items }) =>
        items.map(({ speaker, start, end, body }) => {
          const isEcho = speaker ? speaker !== "user" && speaker !== "plan" : ECHOING.includes(name);
          // A label's turn or line would pass for a number in the fact.
          return { start, end: isEcho ? end : body.start };
        }),
      );
      const between = others.map(({ end }, index) => ({ start: end, end: others[index + 1]?.start ?? summary.length }));
      return keepOnly(summary.replace(COMPUTED_OPENING, blank), [
        { start: 0, end: others[0]?.start ?? summary.length },
        ...between,
      ]);
    });
    const findQuote = lazy(() => quoteFinder(searched()));
    const findParaphrase = lazy(() => paraphraseFinder(statementsOf(searched())));
    const files = lazy(() => filesIn(searched()));
    const filesByName = lazy(() => positionsOf(files().map((file) => [baseName(file.text)])));
    const quote = (text: string, isPath = false) => findQuote()(text, wordsIn(text), isPath);
    const paraphrase = (text: string) => findParaphrase()(statementsIn(text));

    /** A shortened path keeps a file if it could mean no other changed file. */
    function shortened(path: string): Span | undefined {
      const namesakes = (paths().get(baseName(path)) ?? []).length;
      return (filesByName().get(baseName(path)) ?? [])
        .slice(0, MAX_PLACES)
        .map((index) => files()[index])
        .find((file) => file && sameEnding(path, file.text) && (namesakes === 1 || segmentsOf(file.text).length > 1));
    }

    const shortenedLines = new Set(
      sections.flatMap(({ items }) => items.flatMap(({ turn, line }) => (turn && line) || [])),
    );
    const leftToAgent = sections.flatMap(({ items }) => items.filter(({ text }) => text === RESTORED_BY_AGENT));

    return facts.map((fact): FactCheck => {
      const item =
        findRecorded(fact) ?? leftToAgent.find(({ name }) => fact.isRestored && name === (fact.name ?? UNNAMED));
      if (item) return { fact, status: "quoted", span: { start: item.start, end: item.end } };
      // A bare "yes" says nothing without its question.
      if (fact.question && !quote(fact.question) && !paraphrase(fact.question)) return { fact, status: "missing" };
      const span = quote(fact.text, fact.kind === "file");
      if (span) return { fact, status: "quoted", span };
      // No paraphrase stands for these, and of a message in the record a paraphrase could only be a part of it.
      if (fact.kind === "pin" || fact.kind === "instructions" || shortenedLines.has(fact.source?.line ?? 0))
        return { fact, status: "missing" };
      const close = fact.kind === "file" ? shortened(fact.text) : paraphrase(fact.text);
      return close
        ? { fact, status: "probably-kept", span: { start: close.start, end: close.end } }
        : { fact, status: "missing" };
    });
  };
}

function sameEnding(one: string, other: string): boolean {
  const [a, b] = [segmentsOf(one).reverse(), segmentsOf(other).reverse()];
  return a.every((segment, index) => index >= b.length || segment === b[index]);
}

const comparisons = (text: string): string => text.match(/[<>]=?(?= ?-?\d)|[≤≥]|[!=]=|(?<= )-(?=\d)/g)?.join() ?? "";

/** Finds the same words in the same order, whatever their case, spacing and markup. */
function quoteFinder(summary: string): (text: string, wanted: string[], isPath: boolean) => Span | undefined {
  const words = placedWords(summary);
  const places = positionsOf(words.map((word) => [word.text]));
  const exactly = (text: string) => {
    const start = summary.indexOf(text.trim());
    return start < 0 ? undefined : { start, end: start + text.trim().length };
  };

  /** Whether what stands around the words leaves their meaning alone. */
  function standsAlone({ start, end }: Span, isPath: boolean): boolean {
    const before = summary.slice(Math.max(0, start - 24), start);
    const after = summary.slice(end, end + 2);
    if (isPath) return !/\w[-_./]$/.test(before) && !/^[-_./]\w/.test(after);
    if (/\d[.,]\d/.test(summary.slice(end - 1, end + 2))) return false;
    return !NEGATION.test(/(?:[\p{L}'’]{1,12}[ *]{1,3}){1,2}$|[不别別勿]要?$/u.exec(before)?.[0] ?? "");
  }

  return (text, wanted, isPath) => {
    let rarest: number[] | undefined;
    let offset = 0;
    for (const [index, word] of wanted.entries()) {
      const found = places.get(word);
      if (!found) return undefined;
      if (!rarest || found.length < rarest.length) [rarest, offset] = [found, index];
    }
    for (const place of rarest?.slice(0, MAX_PLACES) ?? []) {
      const first = place - offset;
      if (!wanted.every((word, index) => words[first + index]?.text === word)) continue;
      const span = { start: words[first]?.start ?? 0, end: words[first + wanted.length - 1]?.end ?? 0 };
      const lead = text.search(/[\p{L}\p{N}]/u);
      const same = comparisons(summary.slice(span.start, span.end)) === comparisons(text.slice(lead));
      // An absolute path brings its own leading slash.
      if (same && standsAlone(span, isPath && lead === 0)) return span;
    }
    return !rarest || rarest.length > MAX_PLACES ? exactly(text) : undefined;
  };
}

const LOSSES: Record<FactKind, string> = {
  instructions: "Instructions in force are missing",
  pin: "A pin is not quoted",
  note: "A line that you added to an earlier summary is missing",
  supplied: "A line that a summary file added is missing",
  words: "Your words are missing",
  plan: "The approved plan is missing",
  file: "A changed file is missing",
  task: "An open task is missing",
};

export const describeLoss = ({ kind, text }: Fact): string => `${LOSSES[kind]}: "${oneLine(text, 120)}"`;
