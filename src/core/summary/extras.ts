// The record's optional parts, which fill what room the must-keep facts and the prose leave.
import { carriedBy } from "../facts/carried.ts";
import type { Fact, FoldedHistory } from "../facts/fact.ts";
import { CLIP_MARK, clipSections, neutralise, readsAsWriting, startOf } from "../record/quote.ts";
import { bullet, type SectionName } from "../record/sections.ts";
import { factBullet } from "./fact-bullet.ts";
import { type Bullets, headingSize } from "./fit.ts";
import { activityBullets } from "./latest-calls.ts";
import { sourceBullets } from "./sources.ts";

interface Extra {
  name: SectionName;
  /** The part of the free room that it gets before the offline prose is written. */
  share: number;
  /** Bullets that take at most `room` characters, line ends included. */
  fill(room: number): string[];
}

/** A block's label and fences. */
const BLOCK_SIZE = 48;
const SMALLEST_BLOCK = 200;

export function extrasOf(material: FoldedHistory, facts: Fact[]): Extra[] {
  const { account } = carriedBy(material);
  const optional = (name: SectionName, share: number): Extra => {
    const bullets = facts.filter((fact) => fact.kind === name && !fact.mustKeep).map(factBullet);
    return { name, share, fill: (room) => newestThatFit(bullets, room) };
  };
  return [
    { name: "earlier", share: 0.5, fill: (room) => earlierBullets(account, room) },
    optional("failure", 0.08),
    { name: "middle", share: 0.25, fill: (room) => middleBullets(facts, room) },
    { name: "activity", share: 0.13, fill: activityBullets(material.history) },
    optional("plan", 0),
    { name: "source", share: 0.1, fill: sourceBullets(material.history) },
    optional("file", 0),
  ];
}

/** Each extra gets its share of `room`. With `spare`, that is handed out on top, in the extras' order. */
export function fillExtras(extras: Extra[], room: number, spare = 0): Bullets {
  const bullets: Bullets = new Map();
  let left = spare;
  for (const { name, share, fill } of extras) {
    const sizeOf = (items: string[]) => (items.length ? headingSize(name) + items.join("\n").length + 1 : 0);
    const within = (size: number) => (size > headingSize(name) ? fill(size - headingSize(name)) : []);
    let items = within(Math.floor(room * share));
    if (left > 0) {
      left += sizeOf(items);
      items = within(left);
      left -= sizeOf(items);
    }
    if (items.length) bullets.set(name, items);
  }
  return bullets;
}

function newestThatFit(bullets: string[], room: number): string[] {
  let left = room;
  const fits = (item: string) => {
    if (item.length >= left) return false;
    left -= item.length + 1;
    return true;
  };
  return bullets.toReversed().filter(fits).reverse();
}

function earlierBullets(account: string, room: number): string[] {
  if (!account || room < Math.min(SMALLEST_BLOCK, account.length) + BLOCK_SIZE) return [];
  // Its listings are in the files; what it says of the person is nowhere else.
  const text = account.length + BLOCK_SIZE > room ? account.replace(/^ *```\w*\n[\s\S]*?^ *```\n/gm, "") : account;
  return newestThatFit([bullet("", clipSections(text, room - BLOCK_SIZE))], room);
}

function middleBullets(facts: Fact[], room: number): string[] {
  const clipped = facts
    .filter(({ omitted, mustKeep }) => omitted && mustKeep)
    .slice(-8)
    .filter(({ omitted = "" }) => readsAsWriting(omitted))
    .slice(-Math.max(1, Math.floor(room / 1000)));
  const each = Math.floor(room / clipped.length) - BLOCK_SIZE;
  if (each < SMALLEST_BLOCK) return [];
  const bullets = clipped.map(({ omitted = "", source }) => {
    const text = omitted.length <= each ? omitted : `${startOf(omitted, each - CLIP_MARK.length)}\n${CLIP_MARK}`;
    return bullet(`Turn ${source?.turn ?? 1}`, neutralise(text.trim()));
  });
  return newestThatFit(bullets, room);
}
