import { dirname } from "node:path";
import * as v from "valibot";
import type { Identity } from "../../agents/agent.ts";
import { withLock } from "../../files/lock.ts";
import { canonical, isWithin } from "../../files/paths.ts";
import { Store } from "../../files/store.ts";

export interface Pin {
  text: string;
  /** The session's address, or a workspace folder for all the sessions in it. */
  owner: string;
}

export const pinLists = new Store("pins", v.object({ owner: v.string(), pins: v.array(v.string()) }));

const withAncestors = (path: string): string[] =>
  dirname(path) === path ? [path] : [path, ...withAncestors(dirname(path))];

/** A damaged list of this session or its folders is an error: a fold must not go ahead without those pins. */
export async function readPins({ file, cwd }: Pick<Identity, "file" | "cwd">): Promise<Pin[]> {
  const place = cwd ? await canonical(cwd) : file;
  const ownLists = new Set([file, ...withAncestors(place)].map((owner) => pinLists.pathOf(owner)));
  const lists = await pinLists.all((error, list) => {
    if (ownLists.has(list)) throw error;
  });
  return lists
    .filter(({ owner }) => owner === file || isWithin(owner, place))
    .sort((a, b) => a.owner.length - b.owner.length)
    .flatMap(({ owner, pins }) => pins.map((text) => ({ text, owner })));
}

export function setPin({ owner, text }: Pin, isPinned: boolean): Promise<void> {
  return withLock(`pins ${owner}`, async () => {
    const others = ((await pinLists.get(owner))?.pins ?? []).filter((pin) => pin !== text.trim());
    await pinLists.put(owner, { owner, pins: isPinned ? [...others, text.trim()] : others });
  });
}
