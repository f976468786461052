/** Tells in a context which compaction a record was put back for. Agents escape brackets, so it has none. */
export const recordLabel = (compaction: number): string =>
  `Foldcheck's record for compaction ${compaction} of this session.`;
