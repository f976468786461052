// Finds the active branch within a segment: the records from one boundary up to the next.
import type { Mark } from "../../core/session/transcript.ts";
import { chainTo } from "../chain.ts";
import type { Link } from "./links.ts";

export interface Segment {
  /** The boundary's record. The first segment has none. */
  start?: Link;
  /** In file order. */
  links: Link[];
  /** The mark that our mod wrote before the boundary, with the digest of the summary that it is for. */
  label?: { summary: string; mark?: Mark };
  /** The newest `last-prompt` record. */
  pointer?: { uuid: string; pinned: boolean };
}

/** The leaf that a resume starts from: the pointer's newest descendant, else the record written last. */
export function findLeaf({ links, pointer }: Segment): Link | undefined {
  const real = links.filter((link) => link.kind !== "progress");
  const pointed = pointer && links.find((link) => link.id === pointer.uuid);
  if (!pointed) return real.at(-1);
  if (pointer.pinned) return pointed;
  const known = new Set(links.map((link) => link.id));
  const family = new Set([pointed.id]);
  // Results of parallel calls, and what follows them, hang off other blocks of the same reply.
  for (const link of links.slice(links.indexOf(pointed))) {
    const followsGap = link.parent && !known.has(link.parent);
    if (family.has(link.parent) || followsGap || (link.reply && link.reply === pointed.reply)) family.add(link.id);
  }
  return real.findLast((link) => family.has(link.id)) ?? pointed;
}

export interface Branch {
  /** In file order. */
  links: Link[];
  /** The parent of the oldest link: "" at a root, else a record outside the segment. */
  hangsOff: string;
}

/**
 * Walks from the leaf to the segment's start, or to one of the `preserved` records. Any other parent that is not
 * in the segment (a broken line, or a mod's copy that kept its old parent) is bridged by file order.
 */
export function branchTo(leaf: Link | undefined, { start, links }: Segment, preserved: Set<string>): Branch {
  const isRoot = ({ parent }: Link) => !parent || parent === start?.id || preserved.has(parent);
  const chain = chainTo(leaf?.id, links, isRoot);
  const hangsOff = chain[0]?.parent ?? start?.id ?? "";
  if (chain.length === links.length) return { links: chain, hangsOff };

  // Parallel calls branch the chain, so the other blocks of each reply and their results are added back.
  const onChain = new Set(chain);
  const replies = new Set(chain.map((link) => link.reply));
  const calls = new Set<string>();
  const active = links.filter((link) => {
    const belongs =
      onChain.has(link) ||
      (link.reply ? replies.has(link.reply) : link.entries.some((entry) => calls.has(entry.toolCallId ?? "")));
    for (const entry of belongs ? link.entries : []) {
      for (const call of entry.toolCalls ?? []) calls.add(call.id);
      calls.delete(entry.toolCallId ?? "");
    }
    return belongs;
  });
  return { links: active, hangsOff };
}
