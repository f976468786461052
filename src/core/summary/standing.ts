// The candidates outside the conversation and the working set: facts, reports, and what the person chose to keep.
import type { Activity } from "../activity/activity.ts";
import { changesOf } from "../activity/files.ts";
import type { Fact } from "../facts/fact.ts";
import { lineLabel } from "../record/labels.ts";
import { neutralise, quoteLine } from "../record/quote.ts";
import { bullet, RESTORED_BY_AGENT, type SectionName, UNNAMED } from "../record/sections.ts";
import type { Entry } from "../session/message.ts";
import { callText } from "../text/call-text.ts";
import { splitPieces } from "../text/output.ts";
import { isSameFile } from "./passages.ts";
import { type Candidate, joinParts, type Offer, offerWhole } from "./selection.ts";
import { describeAction } from "./step-lines.ts";
import { OUTDATED } from "./working-set.ts";

/** The parts that a must-keep fact consists of. */
export interface Needed extends Offer {
  fact: Fact;
}

const DOCUMENT_PIECE = 700;
const NOTE_PIECE = 160;

/** A bullet that is taken whole or not at all. */
export const fixBullet = (section: SectionName, text: string): Candidate => ({
  section,
  parts: [text],
  write: () => text,
});

export function quoteText(
  section: SectionName,
  label: string,
  text: string,
  entry?: Entry,
  size = DOCUMENT_PIECE,
): Candidate {
  const parts = splitPieces(neutralise(text), size);
  return { section, parts, write: (taken) => bullet(label, joinParts(parts, taken)), quotes: entry && [entry] };
}

/** For any fact that is no part of the conversation. `entry` is its source. */
export function quoteFact(fact: Fact, entry: Entry | undefined, isAgentRestoring = false): Needed {
  const { kind, text, state, name = UNNAMED, source } = fact;
  const need = (candidate: Candidate) => ({ ...offerWhole(candidate), fact });
  if (kind === "file" || kind === "task") return need(fixBullet(kind, bullet("", state ? `${text} (${state})` : text)));
  if (kind !== "instructions") return need(quoteText(kind as SectionName, "", text, undefined, NOTE_PIECE));
  const label = `“${name}”${source ? `, ${lineLabel(source)}` : ""}`;
  const isRestored = isAgentRestoring && fact.isRestored;
  return need(isRestored ? fixBullet(kind, bullet(label, RESTORED_BY_AGENT)) : quoteText(kind, label, text, entry));
}

export const quoteReports = (activity: Activity): Candidate[] =>
  activity
    .reports()
    .map(({ title, text, entry }) =>
      quoteText("report", `“${quoteLine(title, 120)}”, ${lineLabel(entry)}`, text.trim(), entry),
    );

/** All of a message that the conversation does not quote: its calls, or its text if nobody spoke it. */
export function listUnspoken({ role, typed, content, toolCalls = [] }: Entry): string {
  const isSpoken = role === "assistant" || (role === "user" && typed?.trim() === content.trim());
  return [isSpoken ? "" : content, ...toolCalls.map(callText)].filter(Boolean).join("\n\n").trimEnd();
}

/** A message that the person chose to keep, as it is stored. */
export function quoteKept(entry: Entry, activity: Activity): Candidate {
  const steps = activity.steps();
  const index = steps.findIndex(({ result }) => result?.entry === entry);
  const step = steps[index];
  const paths = step?.action.kind === "read" ? step.action.paths : [];
  const change = steps
    .slice(index + 1)
    .findLast((later) => paths.some((path) => changesOf(later).some((each) => isSameFile(each.path, path))));
  const title = step
    ? `Output, ${lineLabel(entry)}, ${describeAction(step, 200).join(" ")}`
    : `Message, ${lineLabel(entry)}`;
  const label = change ? `${title}; ${OUTDATED} (${lineLabel(change.entry)})` : title;
  return quoteText("kept", label, listUnspoken(entry), entry, Number.POSITIVE_INFINITY);
}
