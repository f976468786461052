import { withoutBlocks } from "../../core/session/wrapper.ts";

/** Markers such as `<artifact-content-authored-by-others/>` may stand on either side of the opening sentence. */
const LEAD =
  /^\s*(?:<[\w-]+\/>\n)?This session is being continued from a previous conversation[^\n]*\s*(?:<[\w-]+\/>)?/;
const POINTER = "\nIf you need specific details from before compaction";
const TRAILER =
  /^(Please continue the conversation from where|Continue the conversation from where|Recent messages are preserved verbatim|The messages after this summary are|If this conversation used the teammate)[^\n]*$/gm;

/**
 * Removes what Claude Code puts before and after its model's summary. Each version words that differently, so all
 * that follows its pointer to the transcript goes, known or not.
 */
export function unwrap(summary: string): string {
  if (!LEAD.test(summary)) return summary;
  const end = summary.lastIndexOf(POINTER);
  const body = summary.slice(0, end < 0 ? undefined : end).replace(LEAD, "");
  return withoutBlocks(body, ["system-reminder", "tools-used-before-summary"])
    .replace(TRAILER, "")
    .replace(/^(Summary|Analysis):[ \t]*/gm, "")
    .trim();
}
