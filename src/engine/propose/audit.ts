// Judges summaries that are not ours to propose: past compactions, and a text given for a whole context.
import type { Session } from "../../agents/agent.ts";
import { plural } from "../../core/format.ts";
import { byConsequence } from "../../core/gate/consequence.ts";
import type { Finding, Judgement, Verdict } from "../../core/gate/judgement.ts";
import type { Entry } from "../../core/session/message.ts";
import { type Compaction, compactionInForce, foldedHistory } from "../../core/session/transcript.ts";
import { callText } from "../../core/text/call-text.ts";
import { type Pin, readPins } from "../preferences/pins.ts";
import { type GateInput, leavingTokens, prepareGateInput } from "./gate-input.ts";

export interface AuditRow {
  id: string;
  line: number;
  time?: number;
  by: Compaction["by"];
  verdict: Verdict | "unreadable";
  findings: Finding[];
  undone: boolean;
  /** What the agent kept by itself, or that its summary is encrypted and what is protected then. */
  note?: string;
}

/** Until its first compaction, a file that starts in mid-conversation had more in its context than we can see. */
const replacedIn = (session: Session, compaction: Compaction | undefined, seen: number): number =>
  session.partial && compaction === session.compactions[0] ? Number.MAX_SAFE_INTEGER : seen;

const prefixOf = ({ history }: Session): string[] =>
  history.flatMap(({ isPrefix, content }) => (isPrefix ? content : []));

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
export function auditNote(session: Session, { by, summary, after, historyLength }: Compaction): string | undefined {
  if (by !== "agent") return undefined;
  const typed = (entries: Entry[]) => entries.filter((entry) => entry.typed && !entry.isSummary).length;
  const [kept, all] = [typed(after), typed(session.history.slice(0, historyLength))];
  const words = kept
    ? `The agent kept ${kept} of your ${plural(Math.max(kept, all), "message")} word for word.`
    : undefined;
  if (summary !== null) return words;
  return `The summary is stored encrypted, so it cannot be checked. ${words ?? "None of your messages was kept beside it."} The original messages are still in the session's file, where Foldcheck can search them.`;
}

export function prepareAudit(session: Session, compaction: Compaction, pins: readonly Pin[] = []): GateInput {
  const kept = compaction.after.filter((entry) => !entry.isSummary);
  const history = foldedHistory(session.history.slice(0, compaction.historyLength), kept);
  // A repair replaces only a summary, and stands for all that this summary stood for.
  const isRepair = foldedHistory(compaction.before, kept).every(({ role, typed }) => role === "user" && !typed);
  const replaced = leavingTokens(isRepair ? history : compaction.before, kept);
  const material = { history, partial: session.partial, pins: pinsFor(session, compaction, pins), notes: [] };
  // The agent wrote its summary before the kept messages happened, or beside them, so they only vouch for names.
  const background = [
    ...prefixOf(session),
    ...kept.flatMap(({ content, toolCalls = [] }) => [content, ...toolCalls.map(callText)]),
  ];
  const input = prepareGateInput(material, replacedIn(session, compaction, replaced), [], background);
  return { ...input, judge: (summary) => byConsequence(input.judge(summary), history) };
}

export function auditOne(session: Session, compaction: Compaction, pins: readonly Pin[] = []): AuditRow {
  const { id, line, time, by, summary, undone } = compaction;
  const { verdict, findings } =
    summary === null
      ? { verdict: "unreadable" as const, findings: [] }
      : prepareAudit(session, compaction, pins).judge(summary);
  return { id, line, time, by, verdict, findings, undone, note: auditNote(session, compaction) };
}

export const audit = (session: Session, pins: readonly Pin[] = []): AuditRow[] =>
  session.compactions.map((each) => auditOne(session, each, pins));

/** Judges the text, as it is, as a replacement for the whole context. */
export async function check(session: Session, summary: string): Promise<Judgement> {
  const pins = (await readPins(session)).map((pin) => pin.text);
  const material = { history: foldedHistory(session.history, []), partial: session.partial, pins, notes: [] };
  return prepareGateInput(
    material,
    replacedIn(session, undefined, leavingTokens(session.context, [])),
    [],
    prefixOf(session),
  ).judge(summary);
}
