// Our record is computed, but it can be edited, and the agent will take it for the person's own words.
import { oneLine } from "../../format.ts";
import { type RecordItem, spokenItems } from "../../record/layout.ts";
import { CLIP_MARK, neutralise } from "../../record/quote.ts";
import { SECTIONS, SOME_LEFT_OUT } from "../../record/sections.ts";
import { baseName } from "../../text/paths.ts";
import { flatten } from "../../text/words.ts";
import { perHistory } from "../evidence.ts";
import { type Check, spanOf } from "./check.ts";
import { linesDrop } from "./drop.ts";

const MAX_LINES = 600;

const wasTyped = perHistory(
  (piece: string, evidence) =>
    evidence.isFact(piece) ||
    evidence.history.some(({ typed, approvedPlan }) =>
      neutralise(`${typed ?? ""}\n${approvedPlan ?? ""}`).includes(piece),
    ) ||
    evidence.exchanges().all.some(({ said, offer, isPlan }) => (isPlan ? offer : said).flat().includes(flatten(piece))),
);

export const record: Check = {
  name: "invented-words",
  run({ sections, summary }, evidence) {
    const unknown = (items: RecordItem[]) =>
      items.filter(({ text }) => `- ${text}` !== SOME_LEFT_OUT && !evidence.isFact(text)).slice(-MAX_LINES);
    const at = (item: RecordItem) => ({ span: spanOf(item), drop: linesDrop(item, summary) });
    // An earlier summary at the start of the history holds all that a record could have taken from before it.
    if (evidence.partial && !evidence.history[0]?.isSummary) return undefined;
    const advice = `Remove it, or write it in the prose or under "${SECTIONS.note.title}".`;
    const words = unknown(spokenItems(sections).filter(({ speaker }) => speaker === "user" || speaker === "plan"))
      .filter(({ text }) => !text.split(CLIP_MARK).every((piece) => wasTyped(piece.trim(), evidence)))
      .map((item) => ({ ...at(item), message: `The person never typed "${oneLine(item.text, 80)}". ${advice}` }));
    const holds = evidence.finder();
    const files = unknown(sections.flatMap(({ name, items }) => (name === "file" && !evidence.partial ? items : [])))
      .filter(({ text }) => !holds(baseName(/[^\s`]+/.exec(text)?.[0] ?? "")))
      .map((item) => {
        const message = `The history never mentions ${oneLine(item.text, 120)}. Correct the name or remove it.`;
        return { ...at(item), check: "invented-file", message };
      });
    return [...words, ...files];
  },
};
