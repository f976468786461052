/** Computes a value when it is first wanted. */
export function lazy<T>(compute: () => T): () => T {
  let cell: { value: T } | undefined;
  return () => {
    cell ??= { value: compute() };
    return cell.value;
  };
}

/** Remembers each answer for as long as its owner lives. */
export function cachedPer<Owner extends object, K, T>(
  compute: (key: K, owner: Owner) => T,
): (key: K, owner: Owner) => T {
  const answers = new WeakMap<Owner, (key: K) => T>();
  return (key, owner) => {
    const answer = answers.get(owner) ?? cached((each: K) => compute(each, owner));
    answers.set(owner, answer);
    return answer(key);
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
