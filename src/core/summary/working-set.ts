// Ranks the pieces of the tool traffic by their worth for each character, and words the bullets that quote them.
import { changesOf } from "../activity/files.ts";
import { tellingLines } from "../activity/output.ts";
import { commandOf, hasFailed, readSteps, type Step } from "../activity/steps.ts";
import type { FoldedHistory } from "../facts/fact.ts";
import { activityOf } from "../facts/work.ts";
import { lineLabel } from "../record/labels.ts";
import { CLIP_MARK, neutralise, quoteLine } from "../record/quote.ts";
import { bullet } from "../record/sections.ts";
import type { Entry } from "../session/message.ts";
import { storedText } from "../session/stored.ts";
import { findLongLines, splitPieces } from "../text/output.ts";
import { baseName } from "../text/paths.ts";
import { findRemovedLines, LONGEST_TITLE, listHunks, type Passage, RECENT_STEPS, shows } from "./passages.ts";
import { type Candidate, FRAME, joinParts, type Offer } from "./selection.ts";
import { describeAction, shortPath } from "./step-lines.ts";
import { fade, findNames, type Name, weighNames } from "./worth.ts";

/** Of a file, about a function or a paragraph. The lines of an output stand more by themselves. */
const PIECE = { file: 700, other: 300 };
/** What a character is worth in the newest step, whatever names it has. */
const TEXT_WORTH = { file: 0.01, edit: 0.03, diff: 0.03, call: 0.003, output: 0.003, message: 0.003 };
/** Factors on a piece's worth. */
const FACTORS = { changedFile: 1.3, adjacent: 1.4, unread: 1.5, title: 0.2 };
/** What is left of a name's worth once the conversation, the tail or a passage has it. */
const LEFT = { said: 0.3, tail: 0.6, quoted: 0.3 };
/** Names fade with their last use, so the age of the passage itself counts for less. */
const RECENCY_POWER = 0.45;
/** Added to the size of each piece, so that scraps are not favoured. */
const SWITCH_COST = 150;
/** What the lines that say why a command failed are worth, in the newest step. */
const REASON_WORTH = 60;
/** Of a piece, the share that may be lines which the agent has already. */
const MOST_REPEATED = 0.4;
/** With more than one name in so many characters, a piece is a list, such as of imports, that says little about each. */
const DENSEST = 50;
const MOST_PIECES = 2000;

interface Piece {
  quoted: QuotedPassage;
  index: number;
  names: Name[];
  /** Apart from its names. */
  worth: number;
}

interface QuotedPassage extends Candidate {
  title: string;
  titleNames: Name[];
  factor: number;
  /** The middle of a command means nothing without its start. */
  isReadFromStart: boolean;
  offered: Set<number>;
}

export interface WorkingSetInput {
  material: FoldedHistory;
  /** The messages after the cut, which the agent will still have. */
  tail: readonly Entry[];
  /** What the person asked for last, or named as the focus. */
  wanted: string;
  /** The rest of the summary, as far as it is known. */
  said: string;
  /** In characters. */
  room: number;
}

/** The candidates in their order, and the offers from the best down, until they would fill the room. */
export function rankWorkingSet(passages: readonly Passage[], setting: WorkingSetInput): [Candidate[], Offer[]] {
  const { material, tail, wanted, said, room } = setting;
  const { names, ages } = weighNames([...material.history, ...tail], wanted);
  const lookUp = (text: string) => findNames(text).flatMap((word) => names.get(word) ?? []);
  const tailText = tail.map(storedText).join("\n");
  for (const name of lookUp(said)) name.worth *= LEFT.said;
  for (const name of lookUp(tailText)) name.worth *= LEFT.tail;

  const tailSteps = readSteps(tail);
  const recentSteps = [...activityOf(material).steps().slice(-RECENT_STEPS), ...tailSteps];
  const changed = new Set(recentSteps.flatMap(changesOf).map(({ path }) => baseName(path)));
  const removed = new Set(recentSteps.flatMap(listHunks).flatMap(findRemovedLines));
  const laterChanges = tailSteps.flatMap((step) => changesOf(step).map(({ path }) => ({ path, step })));
  const pieces: Piece[] = [];
  const candidates = passages.map((passage) => {
    const { kind, path, step, edits, entry } = passage;
    const outdatedBy = laterChanges.findLast((later) => shows(passage, later.path))?.step ?? passage.outdatedBy;
    const quoted = quotePassage(passage, outdatedBy);
    const recency = fade(ages.get(edits.at(-1)?.entry ?? entry) ?? 0);
    quoted.titleNames = lookUp(quoted.title);
    quoted.factor =
      recency ** RECENCY_POWER *
      (path && changed.has(baseName(path)) ? FACTORS.changedFile : 1) *
      (recency === 1 ? FACTORS.unread : 1);
    const reasons = step && hasFailed(step) && kind === "output" && commandOf(step) ? tellingLines(passage.text) : [];
    quoted.parts.forEach((text, index) => {
      if (outdatedBy && findLongLines(text).some((line) => removed.has(line))) return;
      // Of a long output, the ends say most.
      const depth = kind === "output" ? Math.min(index, quoted.parts.length - 1 - index) : 0;
      const hasReason = reasons.some((reason) => text.includes(reason.slice(0, 40)));
      const worth = (TEXT_WORTH[kind] * text.length) / (1 + depth) + (hasReason ? REASON_WORTH : 0);
      pieces.push({ quoted, index, names: lookUp(text), worth: worth * recency });
    });
    return quoted;
  });
  return [candidates, pickPieces(pieces, new Set(findLongLines(tailText)), room)];
}

/** Greedily, since each piece lowers the worth of those with the same names, and raises that of its neighbours. */
function pickPieces(all: Piece[], seen: Set<string>, room: number): Offer[] {
  const scored = all.map((piece) => ({ piece, score: score(piece) })).sort((a, b) => b.score - a.score);
  const pieces = new Set(scored.slice(0, MOST_PIECES).map(({ piece }) => piece));
  const offers: Offer[] = [];
  for (let size = 0; size < room && pieces.size; ) {
    let [best, bestScore] = [undefined as Piece | undefined, 0];
    for (const piece of pieces) {
      const { quoted, index } = piece;
      if (quoted.isReadFromStart && index > 0 && !quoted.offered.has(index - 1)) continue;
      const value = score(piece);
      if (value > bestScore) [best, bestScore] = [piece, value];
    }
    if (!best) break;
    pieces.delete(best);
    const { quoted, index, names } = best;
    const text = quoted.parts[index] ?? "";
    const lines = findLongLines(text);
    if (!text.trim() || lines.filter((line) => seen.has(line)).join("").length > MOST_REPEATED * lines.join("").length)
      continue;
    for (const line of lines) seen.add(line);
    for (const name of new Set(quoted.offered.size ? names : [...names, ...quoted.titleNames]))
      name.worth *= LEFT.quoted;
    size += measurePiece(best);
    quoted.offered.add(index);
    offers.push({ candidate: quoted, parts: [index] });
  }
  return offers;
}

const measurePiece = ({ quoted, index }: Piece): number =>
  (quoted.parts[index]?.length ?? 0) + (quoted.offered.size ? 0 : quoted.title.length + FRAME);

function score(piece: Piece): number {
  const { quoted, index, names } = piece;
  let { worth } = piece;
  const dilution = Math.min(1, (quoted.parts[index]?.length ?? 0) / (DENSEST * names.length));
  for (const name of names) worth += name.worth * dilution;
  if (!quoted.offered.size) for (const name of quoted.titleNames) worth += name.worth * FACTORS.title;
  const isAdjacent = quoted.offered.has(index - 1) || quoted.offered.has(index + 1);
  return (worth * quoted.factor * (isAdjacent ? FACTORS.adjacent : 1)) / (measurePiece(piece) + SWITCH_COST);
}

const KIND_NAMES = {
  file: "File",
  edit: "Written",
  diff: "Changed",
  call: "Call",
  output: "Output",
  message: "Message",
};

export const OUTDATED = "may be outdated by a later change";

/** A passage's label. `changedBy` is a step after the cut that changed its file. */
export function describePassage(passage: Passage, changedBy = passage.outdatedBy): string {
  const { kind, step, entry, path, edits } = passage;
  const lastEdit = edits.findLast((edit) => edit.entry !== entry);
  if (!step) return `${KIND_NAMES[kind]}, ${lineLabel(entry)}`;
  const done = step.result?.isShared ? "a script that among other things " : "";
  const action =
    kind === "call" && step.action.kind !== "subagent"
      ? quoteLine(step.call.name, 60)
      : done + describeAction(step, LONGEST_TITLE).join(" ");
  return [
    `${KIND_NAMES[kind]}, ${lineLabel(entry)}, ${path ? quoteLine(shortPath(path, step), 400) : action}`,
    hasFailed(step) && kind === "output" && "failed",
    lastEdit && `with the edits since (the last, ${lineLabel(lastEdit.entry)})`,
    changedBy && `${OUTDATED} (${lineLabel(changedBy.entry)})`,
  ]
    .filter(Boolean)
    .join("; ");
}

function quotePassage(passage: Passage, changedBy?: Step): QuotedPassage {
  const { entry, firstLine, edits, text } = passage;
  const title = describePassage(passage, changedBy);
  const parts = splitPieces(neutralise(text), passage.path || text.length < PIECE.file ? PIECE.file : PIECE.other);
  return {
    section: "working",
    parts,
    write: (taken) => bullet(title, firstLine ? numberParts(parts, taken, firstLine) : joinParts(parts, taken), true),
    quotes: [entry],
    isExcerpt: edits.length > 0 || entry.role === "assistant" || text.includes(CLIP_MARK),
    title,
    titleNames: [],
    factor: 1,
    isReadFromStart: passage.kind === "call",
    offered: new Set(),
  };
}

/** Heads each run of parts with the numbers that its lines have in the file. */
function numberParts(parts: readonly string[], taken: ReadonlySet<number>, firstLine: number): string {
  const runs: { from: number; text: string }[] = [];
  let line = firstLine;
  parts.forEach((part, index) => {
    const run = taken.has(index - 1) ? runs.at(-1) : undefined;
    if (taken.has(index) && run) run.text += part;
    else if (taken.has(index)) runs.push({ from: line, text: part });
    line += part.split("\n").length - 1;
  });
  return runs
    .map(({ from, text }) => `[… lines ${from}–${from + text.trimEnd().split("\n").length - 1} …]\n${text.trimEnd()}`)
    .join("\n");
}
