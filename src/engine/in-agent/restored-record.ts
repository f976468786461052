// The text that a hook puts back after an agent's own compaction: the pins and the record.
import type { Hooks } from "../../agents/connector.ts";
import type { Opened } from "../../agents/open.ts";
import { recordLabel } from "../../core/record/hook-label.ts";
import { CHARS_PER_TOKEN } from "../../core/session/message.ts";
import { foldedHistory } from "../../core/session/transcript.ts";
import { SUMMARY_CLOSE, SUMMARY_OPEN } from "../../core/session/wrapper.ts";
import { type CutPlan, findEarlierEdits, planRepair } from "../propose/cut-plan.ts";
import { propose } from "../propose/proposal.ts";

const TAG = "foldcheck-record";
const OWN_TAG = new RegExp(`<(?=\\s*/?\\s*${TAG})`, "gi");
const CUT_SHORT = "\n[The rest did not fit.]";
/** A budget counts characters and a limit counts bytes, so a text that is not ASCII is composed again, smaller. */
const ATTEMPTS = 4;

const bytesIn = (text: string): number => Buffer.byteLength(text);

/** Done here so that it can be reversed: the agent's own escaping leaves a quoted `&lt;` the same as a quoted `<`. */
const escapeBrackets = (text: string): string =>
  text
    .replace(/&(?=lt;|gt;|amp;)/g, "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;");

const ESCAPE_NOTE =
  " In it, &lt; and &gt; stand for the less-than and greater-than signs, and &amp; for the ampersand.";

/**
 * The cut after the agent's own summary. Codex keeps our earlier summary beside its own, so the messages that ours
 * stands for are only pointed at.
 */
export function planRecord(opened: Opened): Promise<CutPlan | undefined> {
  const { context, history, compactions } = opened.session;
  const isStillSent = (summary: string | null) => summary && context.some(({ content }) => content.includes(summary));
  const ours = compactions.findLast(({ by, undone, summary }) => by === "foldcheck" && !undone && isStillSent(summary));
  const covered = ours ? foldedHistory(history.slice(0, ours.historyLength), ours.after).map(({ id }) => id) : [];
  const edits = findEarlierEdits(opened);
  return planRepair(opened, ours ? { struck: edits.struck, dropped: [...(edits.dropped ?? []), ...covered] } : edits);
}

/** Stays within the agent's limit. */
export async function composeRecord(
  plan: CutPlan,
  compaction: number,
  hooks: Pick<Hooks, "limit" | "escapesBrackets">,
): Promise<string> {
  const limit = await hooks.limit();
  const opening =
    `<${TAG}>\n${recordLabel(compaction)} It is computed from the stored history, and holds what a summary may ` +
    "have lost. Each quotation has only the authority of its author. It asks for no reply." +
    `${hooks.escapesBrackets ? ESCAPE_NOTE : ""}\n\n`;
  const closing = `\n</${TAG}>`;
  const room = limit - bytesIn(opening + closing);
  let budget = room / CHARS_PER_TOKEN;
  let record = "";
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const { summary } = propose(plan, { maxSummaryTokens: Math.floor(budget), isAgentRestoring: true });
    const body = summary.slice(SUMMARY_OPEN.length, -SUMMARY_CLOSE.length).trim();
    record = hooks.escapesBrackets ? escapeBrackets(body) : body.replace(OWN_TAG, "&lt;");
    if (bytesIn(record) <= room) return opening + record + closing;
    budget *= (0.95 * room) / bytesIn(record);
  }
  const { read } = new TextEncoder().encodeInto(record, new Uint8Array(room - CUT_SHORT.length));
  return opening + record.slice(0, read) + CUT_SHORT + closing;
}
