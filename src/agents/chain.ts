import { lazy } from "../core/memo.ts";

interface Chained {
  id: string;
  parent: string;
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
