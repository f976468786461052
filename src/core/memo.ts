/** Computes a value when it is first wanted. */
export function lazy<T>(compute: () => T): () => T {
  let cell: { value: T } | undefined;
  return () => {
    cell ??= { value: compute() };
    return cell.value;
  };
}

/** Computes one value for each owner, and keeps it for as long as that lives. */
export function oncePer<Owner extends object, T>(compute: (owner: Owner) => T): (owner: Owner) => T {
  const values = new WeakMap<Owner, () => T>();
  return (owner) => {
    const value = values.get(owner) ?? lazy(() => compute(owner));
    values.set(owner, value);
    return value();
  };
}

/** Remembers each answer for as long as its owner lives. */
export function cachedPer<Owner extends object, K, T>(
  compute: (key: K, owner: Owner) => T,
): (key: K, owner: Owner) => T {
  const answersOf = oncePer((owner: Owner) => cached((key: K) => compute(key, owner)));
  return (key, owner) => answersOf(owner)(key);
}

/** Remembers the answer for the newest key only. */
export function cachedLast<K, T>(compute: (key: K) => T): (key: K) => T {
  let last: { key: K; value: T } | undefined;
  return (key) => {
    if (!last || last.key !== key) last = { key, value: compute(key) };
    return last.value;
  };
}

/** Remembers the answer for each key. */
export function cached<K, T>(compute: (key: K) => T): (key: K) => T {
  const cells = new Map<K, { value: T }>();
  return (key) => {
    const known = cells.get(key);
    if (known) return known.value;
    const value = compute(key);
    cells.set(key, { value });
    return value;
  };
}
