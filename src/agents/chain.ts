import { lazy } from "../core/memo.ts";

interface Chained {
  id: string;
  parent: string;
  line: number;
}

/** A parent is nearly always among the last few records, which spares indexing them all. */
const NEAR = 8;

/**
 * The records from a root to the leaf, given all of them in file order. A parent that is not among the earlier
 * records, as after a broken line, is bridged by that order.
 */
export function chainTo<Node extends Chained>(
  leaf: string | null | undefined,
  nodes: readonly Node[],
  isRoot = (node: Node) => !node.parent,
): Node[] {
  const indexes = lazy(() => new Map(nodes.map(({ id }, place) => [id, place])));
  function parentOf({ parent }: Node, index: number): number {
    for (let near = index - 1; near >= Math.max(0, index - NEAR); near--) if (nodes[near]?.id === parent) return near;
    return Math.min(indexes().get(parent) ?? index, index - 1);
  }
  const chain: Node[] = [];
  let index = nodes.findLastIndex(({ id }) => id === leaf);
  for (let node = nodes[index]; node; node = nodes[index]) {
    chain.push(node);
    index = isRoot(node) ? -1 : parentOf(node, index);
  }
  return chain.reverse();
}

/** Says where a chain was bridged. `isKnown` tells whether the file has a record with that id. */
export function gapWarnings(chain: readonly Chained[], isKnown: (id: string) => boolean): string[] {
  const gaps = chain.filter(({ parent }, at) => at && parent && parent !== chain[at - 1]?.id && !isKnown(parent));
  if (!gaps[0]) return [];
  const more = gaps.length > 1 ? ` and in ${gaps.length - 1} more ${gaps.length > 2 ? "places" : "place"}` : "";
  return [
    `The chain of messages is broken at line ${gaps[0].line}${more}: a record's parent is missing. ` +
      "Foldcheck follows the file's order there, but the agent may not load what came before.",
  ];
}
