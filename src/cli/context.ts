import { formatTokens, oneLine, percent, plural } from "../core/format.ts";
import { breakDownContext, type ContextPart, groupByKind } from "../core/session/breakdown.ts";
import { calibrate, measure } from "../core/session/gauge.ts";
import { locateSession, openSession } from "../engine/status.ts";
import { type RunCommand, warnOfReading } from "./command.ts";

/** How many parts of each kind are listed for people. `--json` has them all. */
const LISTED = 8;

export const context: RunCommand = async ([given = "."]) => {
  const { agent, session } = await openSession(await locateSession(given));
  warnOfReading(session);
  const calibration = calibrate(session, agent.usualPrefix);
  const total = measure(session, calibration).tokens;
  const parts = breakDownContext(session.context, calibration, total, session.prefixParts);

  const row = (tokens: number, text: string) =>
    `${formatTokens(tokens).padStart(6)} ${`${percent(tokens, total)}%`.padStart(4)}  ${text}`;
  const lines = groupByKind(parts).flatMap(({ label, tokens, parts }) => {
    const [only] = parts;
    if (only?.name === label) return row(tokens, describePart(only));
    const rest = parts.slice(LISTED);
    const restTokens = rest.reduce((sum, part) => sum + part.tokens, 0);
    return [
      row(tokens, label),
      ...parts.slice(0, LISTED).map((part) => row(part.tokens, `  ${describePart(part)}`)),
      rest.length ? row(restTokens, `  ${rest.length} more`) : undefined,
    ];
  });
  return {
    json: { parts: parts.map(({ kind, name, tokens, line }) => ({ kind, name, tokens, line })) },
    lines: [`${formatTokens(total)} tokens in the context of ${agent.name}. The parts are estimates.`, ...lines],
  };
};

function describePart({ name, line, messages }: ContextPart): string {
  const where = messages.length > 1 ? `${plural(messages.length, "message")}, the largest at line` : "line";
  return `${oneLine(name, 200)}${line ? ` (${where} ${line})` : ""}`;
}
