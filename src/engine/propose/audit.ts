// Judges summaries that are not ours to propose: past compactions, and a text given for a whole context.
import type { Session } from "../../agents/agent.ts";
import type { Finding, Judgement, Verdict } from "../../core/gate/judgement.ts";
import { type Compaction, foldedHistory } from "../../core/session/transcript.ts";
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

export function prepareAudit(session: Session, compaction: Compaction, pins: readonly Pin[] = []): GateInput {
  const kept = compaction.after.filter((entry) => !entry.isSummary);
  const history = foldedHistory(session.history.slice(0, compaction.historyLength), kept);
  // A repair replaces only a summary, and stands for all that this summary stood for.
  const isRepair = foldedHistory(compaction.before, kept).every(({ role, typed }) => role === "user" && !typed);
  const replaced = leavingTokens(isRepair ? history : compaction.before, kept);
  const material = { history, partial: session.partial, pins: pins.map(({ text }) => text), notes: [] };
  return prepareGateInput(material, replacedIn(session, compaction, replaced), []);
}

export function auditOne(session: Session, compaction: Compaction, pins: readonly Pin[] = []): AuditRow {
  const { id, line, time, by, summary, undone } = compaction;
  const { verdict, findings } =
    summary === null
      ? { verdict: "unreadable" as const, findings: [] }
      : prepareAudit(session, compaction, pins).judge(summary);
  return { id, line, time, by, verdict, findings, undone };
}

export const audit = (session: Session, pins: readonly Pin[] = []): AuditRow[] =>
  session.compactions.map((each) => auditOne(session, each, pins));

/** Judges the text, as it is, as a replacement for the whole context. */
export async function check(session: Session, summary: string): Promise<Judgement> {
  const pins = (await readPins(session)).map((pin) => pin.text);
  const material = { history: foldedHistory(session.history, []), partial: session.partial, pins, notes: [] };
  return prepareGateInput(material, replacedIn(session, undefined, leavingTokens(session.context, [])), []).judge(
    summary,
  );
}
