/** Callers that ask for one key while its answer is on the way share that answer. Nothing is kept afterwards. */
export function shareWhilePending<T>(look: (key: string) => Promise<T>): (key: string) => Promise<T> {
  const pending = new Map<string, Promise<T>>();
  return (key) => {
    const answer = pending.get(key) ?? look(key).finally(() => pending.delete(key));
    pending.set(key, answer);
    return answer;
  };
}
