// A session at one cut, with all that any summary for that cut needs.
import type { Opened } from "../../agents/open.ts";
import { cutPoints, findCut, foldedContext, foldsSomething, KEEP_NOTHING } from "../../core/session/cut.ts";
import { type Calibration, calibrate, estimate, measure } from "../../core/session/gauge.ts";
import { makeEntry } from "../../core/session/message.ts";
import {
  compactionInForce,
  contextWithout,
  foldedHistory,
  type Mark,
  type Transcript,
} from "../../core/session/transcript.ts";
import { fetchAdvice } from "../connect/fetch-advice.ts";
import { readPins } from "../preferences/pins.ts";
import { DEFAULT_SETTINGS, type Settings } from "../preferences/settings.ts";
import { readCapacity } from "../watch/status.ts";
import { type GateInput, leavingTokens, prepareGateInput } from "./gate-input.ts";

/** The edits to earlier summaries, which a new one carries forward. */
export type EarlierEdits = Pick<Mark, "notes" | "supplied" | "deleted">;

export interface CutPlan extends Opened, GateInput {
  cut: number;
  /** It replaces the summary in force by a better one, so its saving counts from before that compaction. */
  isRepair: boolean;
  earlierEdits: Required<EarlierEdits>;
  calibration: Calibration;
  tokensBefore: number;
  /** The model's window, on which the summary's default budget depends. */
  window: number;
  /** The summary's last line, which tells the agent how to fetch what was set aside. */
  footer: string;
}

export const editsInForce = ({ compactions }: Transcript): EarlierEdits =>
  compactions.findLast(({ undone, mark }) => !undone && mark)?.mark ?? {};

/** A plan that is made from another keeps its window, unless `contextWindow` overrides it. */
export async function planCut(
  opened: Opened & { window?: number },
  cut: number,
  isRepair = false,
  { notes = [], supplied = [], deleted = [] } = editsInForce(opened.session),
  contextWindow?: number | null,
): Promise<CutPlan> {
  const { agent, session } = opened;
  const tail = session.context.slice(cut);
  const pins = (await readPins(session)).map((pin) => pin.text);
  const material = { history: foldedHistory(session.history, tail), partial: session.partial, pins, notes, supplied };
  const repaired = isRepair ? compactionInForce(session) : undefined;
  const replaced = leavingTokens(repaired ? contextWithout(session, repaired) : session.context, tail);
  const calibration = calibrate(session, agent.usualPrefix);
  return {
    ...prepareGateInput(material, replaced, tail),
    agent,
    session,
    cut,
    isRepair,
    earlierEdits: { notes, supplied, deleted },
    calibration,
    tokensBefore: measure(session, calibration).tokens,
    window: contextWindow || (opened.window ?? (await readCapacity(opened, DEFAULT_SETTINGS)).window),
    footer: session.file ? await fetchAdvice(opened) : "",
  };
}

/** `undefined` if no new message lies before the turns that the settings keep. */
export async function planUsualCut(opened: Opened, settings: Settings, earlier?: EarlierEdits) {
  const { agent, session } = opened;
  const cut = findCut(
    session.context,
    agent.inEditor ? KEEP_NOTHING : settings,
    calibrate(session, agent.usualPrefix).scale,
  );
  return foldsSomething(session.context, cut)
    ? planCut(opened, cut, false, earlier, settings.contextWindow)
    : undefined;
}

/** The cut just after the summary in force, if there is one. */
export async function planRepair(opened: Opened, earlier?: EarlierEdits): Promise<CutPlan | undefined> {
  const { context } = opened.session;
  if (!compactionInForce(opened.session)) return undefined;
  const summaryAt = context.findLastIndex((entry) => entry.isSummary);
  return planCut(opened, cutPoints(context).find((point) => point > summaryAt) ?? context.length, true, earlier);
}

/** Every cut that folds something. */
export function movableCuts({ session: { context } }: Opened): number[] {
  const points = cutPoints(context);
  const first = points.findIndex((cut) => foldsSomething(context, cut));
  return first < 0 ? [] : points.slice(first);
}

export function tokensAfter({ session, cut, calibration, tokensBefore }: CutPlan, summary: string): number {
  const entry = makeEntry({ id: "", line: 0, role: "user", content: summary });
  // Where the estimate of today's context exceeds the recorded figure, the same excess would be in this one.
  const excess = Math.max(1, estimate(session.context, calibration) / Math.max(1, tokensBefore));
  return Math.round(estimate(foldedContext(session.context, cut, entry), calibration) / excess);
}
