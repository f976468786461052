interface Chained {
  id: string;
  parent: string;
  line: number;
}

/**
 * The records from a root to the leaf, given all of them in file order. A parent that is not among the earlier
 * records, as after a broken line, is bridged by that order.
 */
export function chainTo<Node extends Chained>(
  leaf: string | null | undefined,
  nodes: readonly Node[],
  isRoot = (node: Node) => !node.parent,
): Node[] {
  const indexes = new Map(nodes.map(({ id }, place) => [id, place]));
  const chain: Node[] = [];
  let index = nodes.findLastIndex(({ id }) => id === leaf);
  for (let node = nodes[index]; node; node = nodes[index]) {
    chain.push(node);
    index = isRoot(node) ? -1 : Math.min(indexes.get(node.parent) ?? index, index - 1);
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
