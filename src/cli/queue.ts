import { explain } from "../core/explain-error.ts";
import { formatTokens } from "../core/format.ts";
import { commandLine } from "../engine/compact.ts";
import { DEFAULT_CONFIG } from "../engine/config.ts";
import type { Result, WayForward } from "../engine/deliver.ts";
import * as engine from "../engine/deliver.ts";
import { locateSession, type Opened, readFromEnd, readStatus } from "../engine/status.ts";
import { readConfig } from "../engine/stored-config.ts";
import { type RunCommand, warn } from "./command.ts";

const HEADLINES: Record<Result["outcome"], string> = {
  committed: "Committed. `foldcheck undo` reverses it.",
  queued: "Queued. `foldcheck apply` writes it once the session has closed.",
  kept: "Not written.",
  undone: "Undone.",
  "nothing-to-do": "Nothing to do.",
};

/** A write that fails is a refused commit, not unreadable input. */
export const writing = (file: string, write: () => Promise<Result>): Promise<Result> =>
  write().catch((error) => ({ outcome: "kept", reason: explain(error, file) }));

function describeWay(way: WayForward, { agent }: Pick<Opened, "agent">, file: string): string | undefined {
  const line = (...words: string[]) => `\n  ${commandLine(["foldcheck", ...words])}`;
  const sentences: Record<WayForward, string | undefined> = {
    // The advice says this, and only VS Code has a button for it.
    reload: undefined,
    connect: `To have ${agent.name} take it while it runs:${line("companion", "install", agent.id)}`,
    "apply-now": `If the session is closed already:${line("apply", "--closed", file)}`,
    continue: `To go on in a new session instead:${line("continue", file, "--in", agent.create ? agent.id : "AGENT")}`,
  };
  return sentences[way];
}

export function resultLines(
  opened: Pick<Opened, "agent">,
  file: string,
  { outcome, reason, next }: Result,
): (string | undefined)[] {
  const lead = next?.isAutomatic
    ? "Queued. VS Code applies it by itself; without VS Code, run `foldcheck apply`."
    : HEADLINES[outcome];
  const headline = `${lead} ${reason ?? ""}`.trim();
  if (!next) return [headline];
  const { advice, resume, ways = [] } = next;
  return [headline, advice, resume && `  ${commandLine(resume)}`, ...ways.map((way) => describeWay(way, opened, file))];
}

export const undo: RunCommand = async ([given = "."]) => {
  const file = await locateSession(given);
  const reading = await readFromEnd(file, DEFAULT_CONFIG);
  const { window } = await readStatus(reading, await readConfig(reading.identity.cwd));
  const result = await writing(file, () => engine.undo(file));
  const { tokens = 0, outcome, reason } = result;
  if (tokens > window) {
    warn(
      `At about ${formatTokens(tokens)} tokens, the history exceeds the window of ${formatTokens(window)}. Compact it before you resume.`,
    );
  }
  return { json: { outcome, reason }, lines: resultLines(reading, file, result), failed: outcome === "kept" };
};

async function applyClosed(given: string) {
  const file = await locateSession(given);
  const result = await engine.drain(file, { isClosed: true });
  return result ? [{ file, ...result }] : [];
}

export const apply: RunCommand = async (_, flags) => {
  const { closed } = flags;
  const results = await (closed ? applyClosed(closed) : engine.drainAll((error) => warn(explain(error))));
  const lines = results.map(({ file, outcome, reason }) =>
    [outcome === "queued" ? "still running" : outcome, file, reason].filter(Boolean).join(": "),
  );
  return {
    json: results.map(({ file, outcome, reason }) => ({ file, outcome, reason })),
    lines: lines.length ? lines : ["Nothing is queued."],
    failed: results.some(({ outcome }) => outcome === "kept"),
  };
};
