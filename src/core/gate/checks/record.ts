// Our record is computed, but it can be edited, and the agent will take it for the person's own words.
import { oneLine } from "../../format.ts";
import { type RecordItem, spokenItems } from "../../record/layout.ts";
import { CLIP_MARK, neutralise } from "../../record/quote.ts";
import { SECTIONS, SOME_LEFT_OUT } from "../../record/sections.ts";
import { baseName } from "../../text/paths.ts";
import { flatten } from "../../text/words.ts";
import { type HistoryIndex, perHistory } from "../evidence.ts";
import type { ParsedSummary } from "../prose.ts";
import { type Check, type Problem, spanOf } from "./check.ts";
import { linesDrop } from "./drop.ts";

const MAX_LINES = 600;

/** Doubts the lines of the record that are no fact, and that the history does not hold either. */
const unfounded = (
  items: RecordItem[],
  { summary }: ParsedSummary,
  evidence: HistoryIndex,
  fault: (text: string) => string | false,
): Problem[] =>
  items
    .filter(({ text }) => `- ${text}` !== SOME_LEFT_OUT && !evidence.isFact(text))
    .slice(-MAX_LINES)
    .flatMap((item) => {
      const message = fault(item.text);
      return message ? { message, span: spanOf(item), drop: linesDrop(item, summary) } : [];
    });

const wasTyped = perHistory(
  (piece: string, evidence) =>
    evidence.isFact(piece) ||
    evidence.history.some(({ typed, approvedPlan }) =>
      neutralise(`${typed ?? ""}\n${approvedPlan ?? ""}`).includes(piece),
    ) ||
    evidence.exchanges().all.some(({ said, offer, isPlan }) => (isPlan ? offer : said).flat().includes(flatten(piece))),
);

export const recordedWords: Check = {
  name: "invented-words",
  run(draft, evidence) {
    // An earlier summary at the start of the history holds all that a record could have taken from before it.
    if (evidence.partial && !evidence.history[0]?.isSummary) return undefined;
    const theirs = spokenItems(draft.sections).filter(({ speaker }) => speaker === "user" || speaker === "plan");
    const advice = `Remove it, or write it in the prose or under "${SECTIONS.note.title}".`;
    return unfounded(
      theirs,
      draft,
      evidence,
      (text) =>
        !text.split(CLIP_MARK).every((piece) => wasTyped(piece.trim(), evidence)) &&
        `The person never typed "${oneLine(text, 80)}". ${advice}`,
    );
  },
};

export const recordedFiles: Check = {
  name: "invented-file",
  run(draft, evidence) {
    const files = draft.sections.flatMap(({ name, items }) => (name === "file" && !evidence.partial ? items : []));
    const holds = evidence.finder();
    return unfounded(
      files,
      draft,
      evidence,
      (text) =>
        !holds(baseName(/[^\s`]+/.exec(text)?.[0] ?? "")) &&
        `The history never mentions ${oneLine(text, 120)}. Correct the name or remove it.`,
    );
  },
};
