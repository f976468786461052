// Our record is computed, but a whole summary can be edited, and the agent will take all of it for what was recorded.
import { oneLine } from "../../format.ts";
import { spokenItems } from "../../record/layout.ts";
import { CLIP_MARK, neutralise, STRUCK_MARK } from "../../record/quote.ts";
import { SECTIONS, SOME_LEFT_OUT } from "../../record/sections.ts";
import { findAdditions } from "../../summary/originals.ts";
import { baseName } from "../../text/paths.ts";
import { sentencesOf } from "../../text/sentences.ts";
import type { Piece } from "../../text/spans.ts";
import { flatten } from "../../text/words.ts";
import { checkClaims } from "../claims/claims.ts";
import { type HistoryIndex, perHistory } from "../evidence.ts";
import { type ParsedSummary, parseParts } from "../prose.ts";
import { type Check, type Problem, spanOf } from "./check.ts";
import { linesDrop } from "./drop.ts";

const MAX_LINES = 600;
/** The form in which the state gives a check that passed. It is no sentence, so no claim is found in it. */
const RECORDED_PASS = /^(?:- )?Last [a-z ]{1,60}, line \d+: passed/;

const splitAtMarks = (text: string): string[] => text.replaceAll(STRUCK_MARK, CLIP_MARK).split(CLIP_MARK);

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
  run: (draft, evidence) => [...checkAttributions(draft, evidence), ...checkAdditions(draft, evidence)],
};

/** Whatever we did not generate is checked as prose is. */
function checkAdditions(draft: ParsedSummary, evidence: HistoryIndex): Problem[] {
  const added = findAdditions(evidence.material, draft.summary, draft.sections);
  const findings = added.length ? checkClaims(parseParts(draft, added), evidence) : [];
  const forged = added.filter(({ start, end }) => RECORDED_PASS.test(draft.summary.slice(start, end)));
  return [
    ...findings.map(({ severity, ...finding }) => ({ ...finding, certain: severity === "error" })),
    ...forged.map((span) => {
      const message = `This is not the last recorded result: "${oneLine(draft.summary.slice(span.start, span.end), 120)}"`;
      return { check: "invented-success", message, span, drop: linesDrop(span, draft.summary) };
    }),
  ];
}

/** What stands as the person's words, or as a changed file, must be so. */
function checkAttributions({ sections, summary, sentences }: ParsedSummary, evidence: HistoryIndex): Problem[] {
  const unknown = (items: Piece[]) =>
    items.filter(({ text }) => `- ${text}` !== SOME_LEFT_OUT && !evidence.isFact(text)).slice(-MAX_LINES);
  const at = (item: Piece) => ({ span: spanOf(item), drop: linesDrop(item, summary) });
  // An earlier summary at the start of the history holds all that a record could have taken from before it.
  if (evidence.partial && !evidence.history[0]?.isSummary) return [];
  const advice = `Remove it, or write it in the prose or under "${SECTIONS.note.title}".`;
  // A message may have lost a sentence, which is then a missing fact.
  const isTheirs = (piece: string) =>
    wasTyped(piece.trim(), evidence) || sentencesOf(piece).every(({ text }) => wasTyped(text, evidence));
  // A past summary may hold pins that have been removed since.
  const pins = evidence.isPast ? [] : sections.flatMap(({ name, items }) => (name === "pin" ? items : []));
  // Without its remark the heading is prose to us, but not to the agent.
  const alleged = sentences.filter(({ line }) => line.section.includes(SECTIONS.pin.title));
  const spoken = spokenItems(sections).filter(({ speaker }) => speaker === "user" || speaker === "plan");
  const words = unknown([...pins, ...alleged, ...spoken])
    .filter(({ text }) => !splitAtMarks(text).every(isTheirs))
    .map((item) => ({ ...at(item), message: `The person never typed "${oneLine(item.text, 80)}". ${advice}` }));
  const holds = evidence.finder();
  const files = unknown(sections.flatMap(({ name, items }) => (name === "file" && !evidence.partial ? items : [])))
    .filter(({ text }) => !text.includes(STRUCK_MARK) && !holds(baseName(/[^\s`]+/.exec(text)?.[0] ?? "")))
    .map((item) => {
      const message = `The history never mentions ${oneLine(item.text, 120)}. Correct the name or remove it.`;
      return { ...at(item), check: "invented-file", message };
    });
  return [...words, ...files];
}
