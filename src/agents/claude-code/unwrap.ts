const LEAD = /^\s*This session is being continued from a previous conversation[^\n]*\n?/;
const TRAILER =
  /^(Please continue the conversation from where|Continue the conversation from where|If you need specific details from before compaction|Recent messages are preserved verbatim|If this conversation used the teammate)[^\n]*$/gm;

/** Removes the sentences that Claude Code puts before and after its model's summary. */
export function unwrap(summary: string): string {
  if (!LEAD.test(summary)) return summary;
  return summary
    .replace(LEAD, "")
    .replace(TRAILER, "")
    .replace(/^(Summary|Analysis):[ \t]*/gm, "")
    .trim();
}
