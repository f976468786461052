const FOOTER = "\nIf you need specific details from before compaction (";
const LAST_LINE = /\nExample usage: read_file\(.*\)\s*$/;

/** Copilot ends every summary, also one of ours, with a pointer to its own transcript. */
export function withoutFooter(summary: string): string {
  const start = summary.lastIndexOf(FOOTER);
  return start >= 0 && LAST_LINE.test(summary.slice(start)) ? summary.slice(0, start) : summary;
}
