import { stat } from "node:fs/promises";
import { InputError } from "../core/errors.ts";
import { explain } from "../core/explain-error.ts";
import { formatTokens, percent } from "../core/format.ts";
import { WINDOW_SOURCES } from "../core/session/gauge.ts";
import {
  canonical,
  collect,
  findSessions,
  placesSearched,
  readFromEnd,
  readStatus,
  resolveAddress,
  type Status,
} from "../engine/status.ts";
import { describeProtection, describeState } from "../protocol/wording.ts";
import { type RunCommand, settingsFrom, textFlag, warn, warnOfBroken } from "./command.ts";
import { currentState } from "./state.ts";

/** Few, since a session with no recorded usage is read whole. */
const READ_AT_ONCE = 8;

const fillOf = ({ tokens, recordedTokens, window }: Status): string =>
  `${recordedTokens === null ? "~" : ""}${percent(tokens, window)}% (${formatTokens(tokens)} of ${formatTokens(window)})`;

export const status: RunCommand = async ([given = ""], flags) => {
  const settings = settingsFrom(flags);
  const file = await resolveAddress(given);
  const reading = await readFromEnd(file, settings);
  warnOfBroken(reading.broken);
  if (reading.torn) warn("A compaction of this session was only half written. `foldcheck undo` restores the history.");
  const { phase, outcome } = await currentState(file, reading.recordedTokens !== null);
  const json = { ...(await readStatus(reading, settings)), phase, lastOutcome: outcome?.type ?? null };
  const state = describeState({ phase, outcome });
  const { compactsAt, tokens, live } = json;
  return {
    json,
    lines: [
      json.title,
      `Agent:    ${[reading.agent.name, json.model].filter(Boolean).join(", ")}`,
      `Context:  ${fillOf(json)}${json.due ? ", a compaction is due" : ""}`,
      `Window:   ${WINDOW_SOURCES[json.windowSource]}`,
      compactsAt
        ? `Room:     ${formatTokens(Math.max(0, compactsAt - tokens))} before it compacts by itself`
        : undefined,
      `Running:  ${live === null ? "unknown" : live ? "yes" : "no"} (${describeProtection({ ...json, outcome })[0]})`,
      state && `State:    ${state.long}`,
      json.readOnly ?? undefined,
    ],
  };
};

export const sessions: RunCommand = async ([folder = "."], flags) => {
  if (!(await stat(folder)).isDirectory()) throw new InputError(`${folder} is not a folder.`);
  const settings = settingsFrom(flags);
  const glob = textFlag(flags, "glob");
  const scope = { workspaces: [await canonical(folder)], chatGlobs: glob ? [glob] : settings.chatGlobs };
  const report = (error: unknown, file: string) => warn(explain(error, file));
  const json = await collect(await findSessions(scope, report), READ_AT_ONCE, async ({ file }) => {
    try {
      return [await readStatus(await readFromEnd(file, settings), settings)];
    } catch (error) {
      report(error, file);
      return [];
    }
  });
  const lines = json.length
    ? json.map((each) => `${fillOf(each).padEnd(22)} ${each.agent.padEnd(12)} ${each.title}\n  ${each.file}`)
    : [
        `No session of ${scope.workspaces[0]} was found. Looked in:`,
        ...(await placesSearched(scope)).map((p) => `  ${p}`),
      ];
  return { json, lines };
};
