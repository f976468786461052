// Judges summaries that are not ours to propose: past compactions, and a text given for a whole context.
import type { Session } from "../../agents/agent.ts";
import { plural } from "../../core/format.ts";
import { byConsequence } from "../../core/gate/consequence.ts";
import { type Finding, type Judgement, type Verdict, verdictOf } from "../../core/gate/judgement.ts";
import { oncePer } from "../../core/memo.ts";
import { RECORD_LABEL, recordLabel } from "../../core/record/hook-label.ts";
import type { Entry } from "../../core/session/message.ts";
import { type Compaction, compactionInForce, foldedHistory } from "../../core/session/transcript.ts";
import { callText } from "../../core/text/call-text.ts";
import { type Pin, readPins } from "../preferences/pins.ts";
import { type GateInput, leavingTokens, prepareGateInput } from "./gate-input.ts";
import { searchStored } from "./stored-text.ts";

export interface AuditRow {
  id: string;
  line: number;
  time?: number;
  by: Compaction["by"];
  verdict: Verdict | "unreadable";
  findings: Finding[];
  undone: boolean;
  /** What the agent kept by itself, what an encrypted summary leaves protected, and which checks could not run. */
  note?: string;
}

const QUOTED_START = 60;

/** Until its first compaction, a file that starts in mid-conversation had more in its context than we can see. */
const replacedIn = (session: Session, compaction: Compaction | undefined, seen: number): number =>
  session.partial && compaction === session.compactions[0] ? Number.MAX_SAFE_INTEGER : seen;

const prefixOf = oncePer(({ history }: Session): string[] =>
  history.flatMap(({ isPrefix, content }) => (isPrefix ? content : [])),
);

const listHookRecords = oncePer(({ history }: Session): Entry[] =>
  history.filter(
    ({ role, isSummary, content }) => role !== "assistant" && !isSummary && content.includes(RECORD_LABEL),
  ),
);

/** A pin could have applied if it was made by then, or if the person had typed its words by then. */
function pinsFor(session: Session, compaction: Compaction, pins: readonly Pin[]): string[] {
  const earlier = session.history.slice(0, compaction.historyLength);
  const existed = ({ time }: Pin) =>
    time === undefined || compaction.time === undefined
      ? compaction === compactionInForce(session)
      : time <= compaction.time;
  const isIn = (entries: Entry[], { text }: Pin) => entries.some(({ typed }) => typed?.includes(text));
  return pins
    .filter((pin) => (existed(pin) || isIn(earlier, pin)) && !isIn(compaction.after, pin))
    .map(({ text }) => text);
}

/** What a verdict alone does not tell: what the agent kept by itself, and what an encrypted summary leaves protected. */
function describeKept(session: Session, { by, summary, after, historyLength }: Compaction): string | undefined {
  if (by !== "agent") return undefined;
  const typed = (entries: Entry[]) => entries.filter((entry) => entry.typed && !entry.isSummary).length;
  const [kept, all] = [typed(after), typed(session.history.slice(0, historyLength))];
  const words = kept
    ? `The agent kept ${kept} of your ${plural(Math.max(kept, all), "message")} word for word.`
    : undefined;
  if (summary !== null) return words;
  return `The summary is stored encrypted, so it cannot be checked. ${words ?? "None of your messages was kept beside it."} The original messages are still in the session's file, where Foldcheck can search them.`;
}

/** The record that our hook put into the context for this compaction, as the agent stored it. */
function findHookRecord(session: Session, compaction: Compaction): string | undefined {
  const label = recordLabel(session.compactions.indexOf(compaction) + 1);
  return listHookRecords(session).findLast(({ content, typed }) => content.includes(label) && !typed?.includes(label))
    ?.content;
}

/** The agent was sent the record too, so what that holds is not lost. */
function withRecord(judgement: Judgement, record: string | undefined, input: GateInput): Judgement {
  if (!record) return judgement;
  const restored = input.judge(record).facts.filter(({ status }) => status !== "missing");
  const statuses = new Map(restored.map(({ fact, status }) => [fact.id, status]));
  const findings = judgement.findings.filter(({ factId = "" }) => !statuses.has(factId));
  const facts = judgement.facts.map((each) =>
    each.status === "missing" ? { ...each, status: statuses.get(each.fact.id) ?? each.status } : each,
  );
  return { ...judgement, findings, facts, verdict: verdictOf(findings) };
}

/**
 * The first compaction and the one in force answer for all the history before them. One in between answers for what
 * it was given: the messages since the compaction before it, and those of the person's that the earlier summary still
 * quoted. So auditing them all takes time in proportion to the session's size.
 */
function findOriginals(session: Session, compaction: Compaction): { originals: Entry[]; previous?: Compaction } {
  const { history, compactions } = session;
  const previous = compactions.slice(0, compactions.indexOf(compaction)).findLast(({ undone }) => !undone);
  const all = history.slice(0, compaction.historyLength);
  if (!previous || compaction === compactionInForce(session)) return { originals: all };
  const given = new Set(compaction.before.map(({ id }) => id));
  const isQuoted = ({ typed }: Entry) => typed && previous.summary?.includes(typed.slice(0, QUOTED_START));
  const isGiven = (entry: Entry, index: number) =>
    index >= previous.historyLength || given.has(entry.id) || isQuoted(entry);
  return { originals: all.filter(isGiven), previous };
}

export function prepareAudit(session: Session, compaction: Compaction, pins: readonly Pin[] = []): GateInput {
  const kept = compaction.after.filter((entry) => !entry.isSummary);
  const earlier = session.history.slice(0, compaction.historyLength);
  const { originals, previous } = findOriginals(session, compaction);
  const history = foldedHistory(originals, kept);
  // Ours may be a repair, which replaces a poorer summary by a longer one, so it is weighed against the originals.
  const replaced = leavingTokens(compaction.by === "foldcheck" ? earlier : compaction.before, kept);
  const material = { history, partial: session.partial, pins: pinsFor(session, compaction, pins), notes: [] };
  // The agent wrote its summary before the kept messages happened, or beside them, so they only vouch for names.
  const background = [
    ...prefixOf(session),
    previous?.summary ?? "",
    ...kept.flatMap(({ content, toolCalls = [] }) => [content, ...toolCalls.map(callText)]),
  ];
  const folded = new Set(history);
  const seen = earlier.filter((entry) => folded.has(entry) || entry.typed !== undefined || entry.approvedPlan);
  const sources = { seen, background, isStored: searchStored(session), isExcerpt: !!previous, isPast: true };
  const input = prepareGateInput(material, replacedIn(session, compaction, replaced), [], sources);
  const judge = (summary: string) => withRecord(input.judge(summary), findHookRecord(session, compaction), input);
  return { ...input, judge: (summary) => byConsequence(judge(summary), history) };
}

export function auditOne(session: Session, compaction: Compaction, pins: readonly Pin[] = []): AuditRow {
  const { id, line, time, by, summary, undone } = compaction;
  const { verdict, findings, unchecked } =
    summary === null
      ? { verdict: "unreadable" as const, findings: [], unchecked: undefined }
      : prepareAudit(session, compaction, pins).judge(summary);
  const note = [describeKept(session, compaction), unchecked].filter(Boolean).join(" ") || undefined;
  return { id, line, time, by, verdict, findings, undone, note };
}

export const audit = (session: Session, pins: readonly Pin[] = []): AuditRow[] =>
  session.compactions.map((each) => auditOne(session, each, pins));

/** Judges the text, as it is, as a replacement for the whole context. */
export async function check(session: Session, summary: string): Promise<Judgement> {
  const pins = (await readPins(session)).map((pin) => pin.text);
  const material = { history: foldedHistory(session.history, []), partial: session.partial, pins, notes: [] };
  return prepareGateInput(material, replacedIn(session, undefined, leavingTokens(session.context, [])), [], {
    background: prefixOf(session),
    isStored: searchStored(session),
  }).judge(summary);
}
