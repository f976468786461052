export const RECORD_LABEL = "Foldcheck's record for compaction";

/** Tells in a context which compaction a record was put back for. Agents escape brackets, so it has none. */
export const recordLabel = (compaction: number): string => `${RECORD_LABEL} ${compaction} of this session.`;
