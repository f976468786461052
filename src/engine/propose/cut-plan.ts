// A session at one cut, with all that any summary for that cut needs.

import type { Opened } from "../../agents/open.ts";
import { prepareStrike } from "../../core/facts/strike.ts";
import type { MaskedSecret } from "../../core/secrets/mask-history.ts";
import { fitCalibration } from "../../core/session/breakdown.ts";
import { cutPoints, findCut, foldsSomething, KEEP_NOTHING } from "../../core/session/cut.ts";
import { type Calibration, calibrate, estimate, measure } from "../../core/session/gauge.ts";
import { mapEntryText } from "../../core/session/map-text.ts";
import type { Entry } from "../../core/session/message.ts";
import { tokensIn } from "../../core/session/message.ts";
import { compactionInForce, contextWithout, foldedHistory, type Mark } from "../../core/session/transcript.ts";
import { readCapacity } from "../capacity.ts";
import type { Config } from "../config.ts";
import { fetchAdvice } from "../connect/fetch-advice.ts";
import { readPins } from "../preferences/pins.ts";
import { readConfig } from "../stored-config.ts";
import { type GateInput, leavingTokens, prepareGateInput } from "./gate-input.ts";
import { sourceAdvice } from "./source-advice.ts";
import { searchStored } from "./stored-text.ts";

/** The edits to earlier summaries, which a new one carries forward. */
export type EarlierEdits = Pick<Mark, "notes" | "supplied" | "kept" | "dropped" | "struck">;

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
  /** Both are set for a text that leaves its session, whose secrets are masked. */
  mask?(text: string): string;
  masked?: MaskedSecret[];
}

/** What a model may be shown: the context before the cut, without the passages that the person struck out. */
export function listShown({ session, cut, earlierEdits }: CutPlan, struck: readonly string[] = []): Entry[] {
  const strike = prepareStrike([...(earlierEdits.struck ?? []), ...struck]);
  return session.context.slice(0, cut).flatMap((entry) => (entry.isPrefix ? [] : mapEntryText(entry, strike)));
}

/** The edits that our newest fold in force carries, passing over the fold with this id. */
export function findEarlierEdits({ session }: Opened, exceptId?: string): EarlierEdits {
  const mark =
    session.compactions.findLast(({ id, undone, mark }) => !undone && mark && id !== exceptId)?.mark ??
    session.continues?.edits;
  return mark ? { ...mark, struck: [...(mark.struck ?? []), ...(mark.deleted ?? [])] } : {};
}

/** A plan that is made from another keeps its window. Without a `config`, the one that companions read is used. */
export async function planCut(
  opened: Opened & { window?: number },
  cut: number,
  isRepair = false,
  { notes = [], supplied = [], kept = [], dropped = [], struck = [] } = findEarlierEdits(opened),
  config?: Config,
): Promise<CutPlan> {
  const { agent, session } = opened;
  const tail = session.context.slice(cut);
  const pins = (await readPins(session)).map((pin) => pin.text);
  const material = {
    history: foldedHistory(session.history, tail),
    partial: session.partial,
    pins,
    notes,
    supplied,
    dropped,
    struck,
  };
  const repaired = isRepair ? compactionInForce(session) : undefined;
  const replaced = leavingTokens(repaired ? contextWithout(session, repaired) : session.context, tail);
  const calibration = calibrate(session, agent.usualPrefix);
  return {
    ...prepareGateInput(material, replaced, tail, { isStored: searchStored(session) }),
    agent,
    session,
    cut,
    isRepair,
    earlierEdits: { notes, supplied, kept, dropped, struck },
    calibration,
    tokensBefore: measure(session, calibration).tokens,
    window:
      config?.contextWindow ??
      opened.window ??
      (await readCapacity(opened, config ?? (await readConfig(session.cwd)))).window,
    footer: session.file ? `${await fetchAdvice(opened)} ${sourceAdvice(opened)}`.trim() : "",
  };
}

/** `undefined` if no new message lies before the turns that the settings keep. */
export async function planUsualCut(opened: Opened, config: Config, earlier?: EarlierEdits) {
  const { agent, session } = opened;
  const cut = findCut(
    session.context,
    agent.inEditor ? KEEP_NOTHING : config,
    calibrate(session, agent.usualPrefix).scale,
  );
  return foldsSomething(session.context, cut) ? planCut(opened, cut, false, earlier, config) : undefined;
}

/** The cut just after the summary in force, if there is one. */
export async function planRepair(
  opened: Opened,
  earlier?: EarlierEdits,
  config?: Config,
): Promise<CutPlan | undefined> {
  const { context } = opened.session;
  if (!compactionInForce(opened.session)) return undefined;
  const summaryAt = context.findLastIndex((entry) => entry.isSummary);
  return planCut(
    opened,
    cutPoints(context).find((point) => point > summaryAt) ?? context.length,
    true,
    earlier,
    config,
  );
}

/** Every cut that folds something. */
export function movableCuts({ session: { context } }: Opened): number[] {
  const points = cutPoints(context);
  const first = points.findIndex((cut) => foldsSomething(context, cut));
  return first < 0 ? [] : points.slice(first);
}

/** The summary is new text, while the tail counts as it does in the breakdown of today's context. */
export function tokensAfter(
  { session: { context }, cut, calibration, tokensBefore }: CutPlan,
  summary: string,
): number {
  const kept = context.filter((entry, index) => index >= cut || entry.isPrefix);
  return (
    estimate(kept, fitCalibration(context, calibration, tokensBefore)) +
    Math.round(calibration.scale * tokensIn(summary))
  );
}
