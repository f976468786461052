// Small helpers over lists.

export const share = <T>(items: readonly T[], test: (item: T) => boolean): number =>
  items.length ? items.filter(test).length / items.length : 0;

/** At most `count` items, evenly spaced. */
export const spread = <T>(items: readonly T[], count: number): T[] =>
  items.filter((_, index) => index % Math.ceil(items.length / count) === 0);

/** For each key, the indexes of the groups that hold it. */
export function positionsOf(groups: readonly Iterable<string>[]): Map<string, number[]> {
  const positions = new Map<string, number[]>();
  groups.forEach((group, index) => {
    for (const key of group) {
      const found = positions.get(key);
      if (found) found.push(index);
      else positions.set(key, [index]);
    }
  });
  return positions;
}

/** The items of each key, in their order. */
export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** How often each key occurs. */
export function countEach(keys: Iterable<string>): Map<string, number> {
  const counts = new Map<string, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}
