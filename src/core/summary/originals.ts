// Tells the text of a record that we generated from whatever else has been written into it.
import { carriedBy } from "../facts/carried.ts";
import { collectFacts } from "../facts/collect.ts";
import { listSaid } from "../facts/conversation.ts";
import type { FoldedHistory } from "../facts/fact.ts";
import { activityOf } from "../facts/work.ts";
import { groupBy } from "../lists.ts";
import { cached, lazy, oncePer } from "../memo.ts";
import { PLACE_PATTERN } from "../record/labels.ts";
import type { RecordItem, Section } from "../record/layout.ts";
import { neutralise } from "../record/quote.ts";
import {
  REQUEST_FOLLOWS,
  RESTORED_BY_AGENT,
  SECTION_NAMES,
  type SectionName,
  SOME_LEFT_OUT,
} from "../record/sections.ts";
import { linesOf, sentencesOf } from "../text/sentences.ts";
import type { Span } from "../text/spans.ts";
import { layOutConversation } from "./conversation.ts";
import { describeRequest } from "./openings.ts";
import { listPassages } from "./passages.ts";
import type { Candidate } from "./selection.ts";
import { quoteFact, quoteKept, quoteReports } from "./standing.ts";
import { stateBullets } from "./state.ts";
import { describePassage, OUTDATED } from "./working-set.ts";

const PLACE = new RegExp(PLACE_PATTERN);
/** What we put into a quotation: marks of gaps and of masked values, and a note that depends on the cut. */
const MARKS = new RegExp(
  `\\[…(?:\\]|(?:[ a-z]{0,12}| lines \\d+–\\d+ )…\\]?)|\\[masked[^\\]]{0,40}\\]|…|; ${OUTDATED} \\([^)]*\\)|^\`{3,}$|^- (?:As written:$)?|:$`,
);
const BY_LINE = ["agent", "conversation", "working", "kept"];
const FIRST_RETIRED = SECTION_NAMES.indexOf("source");

const normalise = (text: string): string => neutralise(text).replaceAll(" (quoted)", "").replace(/\s+/g, " ").trim();
const writeWhole = (candidate: Candidate): string => candidate.write(new Set(candidate.parts.keys()));

/** Gives the text from which a bullet can have been made, by its section and its line, or a reply's turn. */
const prepareOriginals = oncePer((material: FoldedHistory) => {
  const activity = activityOf(material);
  const passagesAt = lazy(() => groupBy(listPassages(material), ({ entry }) => entry.line));
  const toldAt = lazy(() => {
    const { pointers, steps } = layOutConversation(material);
    const pairs = [...pointers, ...steps].flatMap((told) => (told.covers ?? []).map(({ line }) => ({ line, told })));
    return groupBy(pairs, ({ line }) => line);
  });

  const repliesOf = lazy(() => groupBy(listSaid(material), ({ speaker, turn }) => speaker === "agent" && turn));

  function list(name: SectionName | "agent", line: number): string[] {
    if (name === "agent") return (repliesOf().get(line) ?? []).map(({ text }) => text);
    if (name === "conversation") return (toldAt().get(line) ?? []).map(({ told }) => writeWhole(told));
    if (name === "now") return [REQUEST_FOLLOWS, ...describeRequest(listSaid(material), [], Number.POSITIVE_INFINITY)];
    if (name === "earlier") return [carriedBy(material).account];
    if (name === "state") return stateBullets(activity, listSaid(material));
    if (name === "report") return quoteReports(activity).map(writeWhole);
    if (name === "working") return (passagesAt().get(line) ?? []).flatMap((each) => [describePassage(each), each.text]);
    if (name === "kept")
      return material.history.flatMap((entry) => (entry.line === line ? writeWhole(quoteKept(entry, activity)) : []));
    const facts = collectFacts(material).filter(({ kind }) => kind !== "words" && kind !== "plan");
    const written = facts.map((fact) => quoteFact(fact, undefined).candidate).map(writeWhole);
    return [SOME_LEFT_OUT, RESTORED_BY_AGENT, ...written];
  }

  const joined = cached((name: SectionName | "agent") =>
    cached((line: number) => normalise(list(name, line).join("\n"))),
  );
  return (name: SectionName | "agent", line: number) => joined(name)(BY_LINE.includes(name) ? line : 0);
});

/** The sentences in these sections that we did not put there. The person's words and the files are not looked at. */
export function findAdditions(material: FoldedHistory, summary: string, sections: readonly Section[]): Span[] {
  const findOriginal = prepareOriginals(material);
  const isRetired = (name: SectionName) => SECTION_NAMES.indexOf(name) >= FIRST_RETIRED;
  const isOld = sections.some(
    ({ name, heading }) => isRetired(name) || summary.slice(heading.start, heading.end).includes("overrides anything"),
  );

  function findIn(name: SectionName, item: RecordItem): Span[] {
    const { speaker } = item;
    const written = summary.slice(item.start, item.end);
    const line = PLACE.exec(written.slice(0, 600))?.[1];
    if (speaker === "user" || speaker === "plan" || (!speaker && item.line)) return [];
    // An earlier release worded what it computed in other ways, and that cannot be made again.
    if (isOld && line && speaker !== "agent") return [];
    const original = speaker === "agent" ? findOriginal(speaker, item.turn ?? 0) : findOriginal(name, Number(line));
    // Quoted lines come in their order, so each is first looked for after the one before it.
    let from = 0;
    const isOriginal = (piece: string) => {
      const later = original.indexOf(piece, from);
      from = Math.max(from, later);
      return later >= 0 || original.includes(piece);
    };
    const isKnown = (text: string) =>
      text.split(MARKS).every((piece) => isOriginal(normalise(piece.replace(/^”/, ""))));
    const start = speaker === "agent" ? written.indexOf(":") + 1 : 0;
    return linesOf(written.slice(start))
      .filter(({ text }) => !isKnown(text))
      .flatMap((unknown) => {
        const offset = item.start + start + unknown.start;
        const added = sentencesOf(unknown.text).filter(({ text }) => !isKnown(text));
        return added.map((sentence) => ({ start: offset + sentence.start, end: offset + sentence.end }));
      });
  }

  return sections
    .filter(({ name }) => name !== "file" && !isRetired(name))
    .flatMap(({ name, items }) => items.flatMap((item) => findIn(name, item)));
}
