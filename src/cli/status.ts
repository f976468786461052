import { formatTokens, oneLine, percent } from "../core/format.ts";
import { WINDOW_SOURCES } from "../core/session/gauge.ts";
import { locateSession, readFromEnd, readStatus, type Status } from "../engine/status.ts";
import { describeCacheState, describeColdCache, describeLimit, describeNextPrompt } from "../protocol/cost-wording.ts";
import { describeProtection, describeState } from "../protocol/wording.ts";
import { type RunCommand, settingsFrom, warn, warnOfReading } from "./command.ts";
import { currentState } from "./state.ts";

export const fillOf = ({ tokens, recordedTokens, window }: Status): string =>
  `${recordedTokens === null ? "~" : ""}${percent(tokens, window)}% (${formatTokens(tokens)} of ${formatTokens(window)})`;

export const status: RunCommand = async ([given], flags) => {
  if (flags.line) return (await import("./status-line.ts")).statusLine(given, flags);
  const settings = settingsFrom(flags);
  const file = await locateSession(given ?? ".");
  const reading = await readFromEnd(file, settings);
  warnOfReading(reading);
  if (reading.torn) warn("A compaction of this session was only half written. `foldcheck undo` restores the history.");
  const { phase, outcome } = await currentState(file, reading.recordedTokens !== null);
  const json = { ...(await readStatus(reading, settings)), phase, lastOutcome: outcome?.type ?? null };
  const state = describeState({ phase, outcome });
  const { compactsAt, tokens, live } = json;
  return {
    json,
    lines: [
      oneLine(json.title, 200),
      `Agent:    ${[reading.agent.name, json.model].filter(Boolean).join(", ")}`,
      `Context:  ${fillOf(json)}${json.due ? ", a compaction is due" : ""}`,
      `Cache:    ${describeCacheState(json.cache, Date.now())}`,
      `Next:     ${json.dueReason === "cold-cache" ? describeColdCache(json) : describeNextPrompt(json.nextPrompt)}`,
      ...json.limits.map((limit) => `Plan:     ${describeLimit(limit, Date.now())}`),
      `Window:   ${WINDOW_SOURCES[json.windowSource]}${json.windowSource === "default" ? "; --window sets it" : ""}`,
      compactsAt
        ? `Room:     ${formatTokens(Math.max(0, compactsAt - tokens))} before it compacts by itself`
        : undefined,
      `Running:  ${live === null ? "unknown" : live ? "yes" : "no"} (${describeProtection({ ...json, outcome })[0]})`,
      state && `State:    ${state.long}`,
      json.untested ?? undefined,
      json.readOnly ?? undefined,
    ],
  };
};
