// Making blocks fit a room, counted in characters.
import { plural } from "../format.ts";
import { type Block, isMachineMade, sizeOf } from "./blocks.ts";

/** Enough for a command, or for the first and last lines of its output. */
const SHORTEST_CLIP = 300;

/** Clips the longest machine-made blocks, no further than needed. The result may still be too large. */
export function clipToFit(blocks: Block[], room: number): Block[] {
  if (sizeOf(blocks) <= room) return blocks;
  const clipped = (length: number) =>
    blocks.map((each) => (isMachineMade(each) ? { ...each, text: clip(each.text, length) } : each));
  let fits = SHORTEST_CLIP;
  for (let tooLong = room; tooLong - fits > 50; ) {
    const length = Math.floor((fits + tooLong) / 2);
    if (sizeOf(clipped(length)) <= room) fits = length;
    else tooLong = length;
  }
  return clipped(fits);
}

function clip(text: string, length: number): string {
  const marker = (left: number) => `\n[${plural(left, "character")} left out]\n`;
  if (text.length <= length + 40) return text;
  const end = breakNear(text, Math.floor(length * 0.6), -1);
  const start = breakNear(text, text.length - Math.floor(length * 0.4), 1);
  return text.slice(0, end).trimEnd() + marker(start - end) + text.slice(start);
}

/** The first blocks that fit, and the others. A block that is too large for any part is split. */
export function takePart(blocks: Block[], room: number): [part: Block[], rest: Block[]] {
  let left = room;
  for (const [index, each] of blocks.entries()) {
    const size = sizeOf([each]);
    if (size > room && left > room / 2) {
      const at = breakNear(each.text, left - (size - each.text.length), -1);
      return [
        [...blocks.slice(0, index), { ...each, text: each.text.slice(0, at) }],
        [{ ...each, text: each.text.slice(at) }, ...blocks.slice(index + 1)],
      ];
    }
    if (size > left) return [blocks.slice(0, index), blocks.slice(index)];
    left -= size;
  }
  return [blocks, []];
}

const REACH = 200;

/** Where to cut: after a line if one ends nearby, else after a word. Half a secret would get past the mask. */
function breakNear(text: string, at: number, direction: 1 | -1): number {
  const from = direction > 0 ? at : Math.max(0, at - REACH);
  const near = text.slice(from, direction > 0 ? at + REACH : at);
  for (const separator of ["\n", ",", " "]) {
    const index = direction > 0 ? near.indexOf(separator) : near.lastIndexOf(separator);
    if (index >= 0) return from + index + 1;
  }
  return /[\udc00-\udfff]/.test(text.charAt(at)) ? at + direction : at;
}
