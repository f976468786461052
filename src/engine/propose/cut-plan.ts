// What any summary of a session at one cut is made from and judged against.
import { unwrapSummary } from "../../agents/index.ts";
import type { Opened } from "../../agents/open.ts";
import { collectFacts } from "../../core/facts/collect.ts";
import type { Fact, FoldedHistory } from "../../core/facts/fact.ts";
import { prepareGate } from "../../core/gate/gate.ts";
import type { Judgement } from "../../core/gate/judgement.ts";
import { foldedContext } from "../../core/session/cut.ts";
import { type Calibration, calibrate, estimate, measure } from "../../core/session/gauge.ts";
import { type Entry, makeEntry, sumTokens } from "../../core/session/message.ts";
import { compactionInForce, contextWithout, foldedHistory, type Transcript } from "../../core/session/transcript.ts";
import { isWrapped } from "../../core/session/wrapper.ts";
import { readPins } from "../preferences/pins.ts";

export interface GateInput {
  material: FoldedHistory;
  facts: Fact[];
  /** The uncalibrated size of what the summary takes out of the context. */
  replacedTokens: number;
  judge(summary: string): Judgement;
}

/** An agent's summary may be carried forward, but not the orders that the agent put around it. */
const unwrapped = (entry: Entry): Entry =>
  entry.isSummary && !isWrapped(entry.content) ? { ...entry, content: unwrapSummary(entry.content) } : entry;

export function prepareGateInput(given: FoldedHistory, replacedTokens: number, kept: Entry[]): GateInput {
  const material = given.partial ? { ...given, history: given.history.map(unwrapped) } : given;
  const facts = collectFacts(material);
  const judge = prepareGate({ material, facts, unwrap: unwrapSummary, replacedTokens, contextAfter: kept });
  return { material, facts, replacedTokens, judge };
}

/** The size of the messages that leave a context when only `kept` stays. */
export const leavingTokens = (context: Entry[], kept: Entry[]): number => sumTokens(foldedHistory(context, kept));

export interface CutPlan extends Opened, GateInput {
  cut: number;
  /** It replaces the summary in force by a better one, so its saving counts from before that compaction. */
  isRepair: boolean;
  calibration: Calibration;
  tokensBefore: number;
}

const notesInForce = ({ compactions }: Transcript): string[] =>
  compactions.findLast(({ undone, mark }) => !undone && mark)?.mark?.notes ?? [];

/** `notes` are the person's edits to a draft that this one takes over from. */
export async function planCut(
  { agent, session }: Opened,
  cut: number,
  isRepair = false,
  notes = notesInForce(session),
): Promise<CutPlan> {
  const tail = session.context.slice(cut);
  const material = {
    history: foldedHistory(session.history, tail),
    partial: session.partial,
    pins: (await readPins(session)).map((pin) => pin.text),
    notes,
  };
  const repaired = isRepair ? compactionInForce(session) : undefined;
  const replaced = leavingTokens(repaired ? contextWithout(session, repaired) : session.context, tail);
  const calibration = calibrate(session, agent.usualPrefix);
  const tokensBefore = measure(session, calibration).tokens;
  return { agent, session, cut, isRepair, calibration, tokensBefore, ...prepareGateInput(material, replaced, tail) };
}

export function tokensAfter({ session, cut, calibration, tokensBefore }: CutPlan, summary: string): number {
  const entry = makeEntry({ id: "", line: 0, role: "user", content: summary });
  // Where the estimate of today's context exceeds the recorded figure, the same excess would be in this one.
  const excess = Math.max(1, estimate(session.context, calibration) / Math.max(1, tokensBefore));
  return Math.round(estimate(foldedContext(session.context, cut, entry), calibration) / excess);
}
