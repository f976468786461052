// Our record is computed, but it can be edited, and the agent will take it for the person's own words.
import { oneLine } from "../../format.ts";
import { type RecordItem, spokenItems } from "../../record/layout.ts";
import { CLIP_MARK, neutralise } from "../../record/quote.ts";
import { SECTIONS, type SectionName, SOME_LEFT_OUT } from "../../record/sections.ts";
import { baseName } from "../../text/paths.ts";
import { flatten } from "../../text/words.ts";
import type { ParsedSummary } from "../prose.ts";
import { type Check, MAX_CLAIMS, type Problem, spanOf } from "./check.ts";
import { linesDrop } from "./drop.ts";

const itemsOf = ({ sections }: ParsedSummary, ...names: SectionName[]): RecordItem[] =>
  sections
    .filter(({ name }) => names.includes(name))
    .flatMap(({ items }) => items)
    .filter(({ text }) => `- ${text}` !== SOME_LEFT_OUT);

const problem = (item: RecordItem, { summary }: ParsedSummary, message: string): Problem => ({
  message,
  span: spanOf(item),
  drop: linesDrop(item, summary),
});

export const recordedWords: Check = {
  name: "invented-words",
  run(draft, evidence) {
    // An earlier summary at the start of the history holds all that a record could have taken from before it.
    if (evidence.partial && !evidence.history[0]?.isSummary) return undefined;
    const isTheirs = (piece: string) => {
      const flat = flatten(piece);
      const { all } = evidence.exchanges();
      const passages = all.map(({ said, offer, isPlan }) => (isPlan ? offer : said));
      return (
        evidence.isFact(piece) ||
        passages.some(({ text }) => text.includes(piece)) ||
        evidence.history.some(({ typed, approvedPlan }) =>
          [typed, approvedPlan].some((text) => text && neutralise(text).includes(piece)),
        ) ||
        passages.some((passage) => passage.flat().includes(flat))
      );
    };
    return spokenItems(draft.sections)
      .filter(({ speaker }) => speaker === "user" || speaker === "plan")
      .filter(({ text }) => !evidence.isFact(text))
      .slice(-4 * MAX_CLAIMS)
      .filter(({ text }) => !text.split(CLIP_MARK).every((piece) => isTheirs(piece.trim())))
      .map((item) =>
        problem(
          item,
          draft,
          `The person never typed "${oneLine(item.text, 80)}". Remove it, or write it in the prose or under "${SECTIONS.note.title}".`,
        ),
      );
  },
};

export const recordedFiles: Check = {
  name: "invented-file",
  run(draft, evidence) {
    if (evidence.partial) return undefined;
    const holds = evidence.finder();
    return itemsOf(draft, "file")
      .filter(({ text }) => !evidence.isFact(text))
      .slice(0, MAX_CLAIMS)
      .filter(({ text }) => !holds(baseName(text.replace(/^`/, "").split(/[\s`]/)[0] ?? "")))
      .map((item) =>
        problem(item, draft, `The history never mentions ${oneLine(item.text, 120)}. Correct the name or remove it.`),
      );
  },
};
