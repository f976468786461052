/** Computes a value when it is first wanted. */
export function lazy<T>(compute: () => T): () => T {
  let cell: { value: T } | undefined;
  return () => {
    cell ??= { value: compute() };
    return cell.value;
  };
}

/** Remembers the answer for each key. */
export function cached<K, T>(compute: (key: K) => T): (key: K) => T {
  const cells = new Map<K, { value: T }>();
  return (key) => {
    const cell = cells.get(key) ?? { value: compute(key) };
    cells.set(key, cell);
    return cell.value;
  };
}
