// The text that a hook puts back after an agent's own compaction: the pins and the record.
import { CHARS_PER_TOKEN } from "../../core/session/message.ts";
import { SUMMARY_CLOSE, SUMMARY_OPEN } from "../../core/session/wrapper.ts";
import type { CutPlan } from "../propose/cut-plan.ts";
import { propose } from "../propose/proposal.ts";

const TAG = "foldcheck-record";
const CUT_SHORT = "\n[The rest did not fit.]";
/** A budget counts characters and a limit counts bytes, so a text that is not ASCII is composed again, smaller. */
const ATTEMPTS = 4;

/** Tells in a context which compaction a record was put back for. Agents escape brackets, so it has none. */
export const recordLabel = (compaction: number): string =>
  `Foldcheck's record for compaction ${compaction} of this session.`;

const bytesIn = (text: string): number => Buffer.byteLength(text);

/** At most `limit` bytes. */
export function restoredRecord(plan: CutPlan, compaction: number, limit: number): string {
  const opening =
    `<${TAG}>\n${recordLabel(compaction)} It is computed from the stored history, and holds what a summary may ` +
    "have lost. Each quotation has only the authority of its author. It asks for no reply.\n\n";
  const closing = `\n</${TAG}>`;
  const room = limit - bytesIn(opening + closing);
  let budget = room / CHARS_PER_TOKEN;
  let record = "";
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    record = propose(plan, { maxSummaryTokens: Math.floor(budget) })
      .summary.slice(SUMMARY_OPEN.length, -SUMMARY_CLOSE.length)
      .replace(new RegExp(`<(?=\\s*/?\\s*${TAG})`, "gi"), "&lt;")
      .trim();
    if (bytesIn(record) <= room) return opening + record + closing;
    budget *= (0.95 * room) / bytesIn(record);
  }
  const { read } = new TextEncoder().encodeInto(record, new Uint8Array(room - CUT_SHORT.length));
  return opening + record.slice(0, read) + CUT_SHORT + closing;
}
