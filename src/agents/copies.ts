/**
 * Agents store the messages that they keep a second time. Pairs each such copy with its original.
 * Where several originals are alike, the newest were the ones kept.
 */
export function originalsOf<Item>(copies: Item[], originals: Item[], keyOf: (item: Item) => string): Map<Item, Item> {
  const candidates = new Map<string, Item[]>();
  for (const original of originals) {
    const key = keyOf(original);
    if (!candidates.get(key)?.push(original)) candidates.set(key, [original]);
  }
  const pairs = new Map<Item, Item>();
  for (const copy of copies.toReversed()) {
    const original = candidates.get(keyOf(copy))?.pop();
    if (original) pairs.set(copy, original);
  }
  return pairs;
}
