// Puts the agent's replies on the sheet: whole where there is room, and else block by block.
import type { Said } from "../facts/conversation.ts";
import { writeLabel } from "../record/labels.ts";
import { CLIP_MARK, clip, neutralise } from "../record/quote.ts";
import { bullet } from "../record/sections.ts";
import { namesIn } from "../text/paths.ts";
import { stem, wordsOf } from "../text/words.ts";
import { blocksOf, hasStructure } from "./blocks.ts";
import type { Sheet, Slot } from "./sheet.ts";

export interface Reply {
  said: Said;
  slot: Slot;
  isWhole?: boolean;
  blocks?: Block[];
}

interface Block {
  reply: Reply;
  text: string;
  isKept: boolean;
}

/** What a block costs besides its text: a label and the mark of a gap. */
const OVERHEAD = 60;
/** How many times the room is read, newest first, when blocks are chosen. */
const REACH = 12;
/** What a name in the code is worth, against one for any other word. */
const NAME_WORTH = 4;

export function putReply(sheet: Sheet, reply: Reply): boolean {
  const { said, slot } = reply;
  if (reply.isWhole || said.text.length - slot.bullet.length > sheet.room + OVERHEAD) return !!reply.isWhole;
  reply.isWhole = sheet.put(slot, bullet(writeLabel({ speaker: "agent", turn: said.turn }), neutralise(said.text)));
  return reply.isWhole;
}

function blocksIn(reply: Reply): Block[] {
  reply.blocks ??= blocksOf(reply.said.text).map((text) => ({ reply, text, isKept: false }));
  return reply.blocks;
}

function putBlock(sheet: Sheet, block: Block): void {
  const { reply } = block;
  if (reply.isWhole || block.isKept || block.text.length > sheet.room + OVERHEAD) return;
  block.isKept = true;
  const blocks = blocksIn(reply);
  const parts = blocks.map(({ text, isKept }, index) =>
    isKept ? text : blocks[index - 1]?.isKept === false ? "" : `${CLIP_MARK}\n\n`,
  );
  const isAll = blocks.every(({ isKept }) => isKept);
  block.isKept = isAll ? putReply(sheet, reply) : putShortened(sheet, reply, neutralise(parts.join("").trim()));
}

const putShortened = (sheet: Sheet, { said: { turn, line }, slot }: Reply, text: string): boolean =>
  sheet.put(slot, bullet(writeLabel({ speaker: "agent", turn, line }), text));

/** As much of one reply as fits, from its end, where its conclusion or its question is. */
export function putMostOf(sheet: Sheet, reply: Reply): void {
  if (putReply(sheet, reply)) return;
  for (const block of blocksIn(reply).toReversed()) putBlock(sheet, block);
  const { text } = reply.said;
  const room = sheet.room - 3 * OVERHEAD;
  if (!reply.slot.bullet && room > OVERHEAD && !hasStructure(text)) putShortened(sheet, reply, clip(text, room));
}

/** The replies that speak of the focus, those with its rarest words first. A long one gives the blocks that do. */
export function putFocused(sheet: Sheet, replies: readonly Reply[], focus: string): void {
  const terms = [...new Set(wordsOf(focus).map(stem))];
  const termsIn = (text: string) => {
    const lower = text.toLowerCase();
    return terms.filter((term) => lower.includes(term));
  };
  const found = replies.map((reply) => ({ reply, terms: termsIn(reply.said.text) }));
  const counts = countEach(found.map(({ terms }) => terms));
  const worth = (held: string[]) => held.reduce((sum, term) => sum + 1 / (counts.get(term) ?? 1), 0);
  const ranked = found.filter(({ terms }) => terms.length).reverse();
  for (const { reply } of ranked.sort((a, b) => worth(b.terms) - worth(a.terms))) {
    if (sheet.room < OVERHEAD) return;
    if (putReply(sheet, reply)) continue;
    for (const block of blocksIn(reply)) if (termsIn(block.text).length) putBlock(sheet, block);
  }
}

/**
 * Fills the room with blocks. The older a block is, and the less it holds that is said nowhere else, the sooner it
 * gives way, so short remarks between steps go first.
 */
export function putBlocks(sheet: Sheet, replies: readonly Reply[]): void {
  let reach = REACH * sheet.limit;
  const first = replies.findLastIndex(({ said }) => {
    reach -= Math.min(said.text.length, sheet.limit);
    return reach < 0;
  });
  const blocks = replies.slice(first + 1).flatMap(blocksIn);
  const terms = blocks.map(({ text }) =>
    text.length > sheet.limit ? [] : [...new Set(wordsOf(text)), ...namesIn(text).map((name) => ` ${name}`)],
  );
  const counts = countEach(terms);
  const worth = (term: string) => (term.startsWith(" ") ? NAME_WORTH : 1) / (counts.get(term) ?? 1);
  const ranked = blocks.map((block, index) => {
    const news = (terms[index] ?? []).reduce((sum, term) => sum + worth(term), 0);
    return { block, rank: (news / (block.text.length + OVERHEAD)) * (1 + index / blocks.length) };
  });
  for (const { block } of ranked.sort((a, b) => b.rank - a.rank)) putBlock(sheet, block);
}

function countEach(lists: readonly string[][]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const list of lists) for (const term of list) counts.set(term, (counts.get(term) ?? 0) + 1);
  return counts;
}
