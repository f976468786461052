import { explain } from "../core/explain-error.ts";
import { formatTokens } from "../core/format.ts";
import * as engine from "../engine/compact.ts";
import { commandLine, nextStep, type Result, type WayForward } from "../engine/compact.ts";
import {
  DEFAULT_SETTINGS,
  type Described,
  locateSession,
  openSession,
  readCapacity,
  withoutTranscript,
} from "../engine/status.ts";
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

function describeWay(way: WayForward, { agent, session }: Described): string | undefined {
  const line = (...words: string[]) => `\n  ${commandLine(["foldcheck", ...words])}`;
  const sentences: Record<WayForward, string | undefined> = {
    // The advice says this, and only VS Code has a button for it.
    reload: undefined,
    connect: `To have ${agent.name} take it while it runs:${line("companion", "install", agent.id)}`,
    "apply-now": `If the session is closed already:${line("apply", "--closed", session.file)}`,
    continue: `To go on in a new session instead:${line("continue", session.file, "--in", agent.create ? agent.id : "AGENT")}`,
  };
  return sentences[way];
}

export async function resultLines(opened: Described, { outcome, reason }: Result): Promise<(string | undefined)[]> {
  const headline = `${HEADLINES[outcome]} ${reason ?? ""}`.trim();
  if (reason) return [headline];
  const { advice, resume, ways = [] } = await nextStep(opened, outcome);
  return [headline, advice, resume && `  ${commandLine(resume)}`, ...ways.map((way) => describeWay(way, opened))];
}

/** Returns before the undo is written, so that the session which it read is not held meanwhile. */
async function startUndo(file: string): Promise<{ described: Described; window: number; done: Promise<Result> }> {
  const opened = await openSession(file);
  const { window } = await readCapacity(opened, DEFAULT_SETTINGS);
  return { described: withoutTranscript(opened), window, done: writing(file, () => engine.undo(file, opened)) };
}

export const undo: RunCommand = async ([given = "."]) => {
  const file = await locateSession(given);
  const { described, window, done } = await startUndo(file);
  const result = await done;
  const { tokens = 0, outcome, reason } = result;
  if (tokens > window) {
    warn(
      `At about ${formatTokens(tokens)} tokens, the history exceeds the window of ${formatTokens(window)}. Compact it before you resume.`,
    );
  }
  return { json: { outcome, reason }, lines: await resultLines(described, result), failed: outcome === "kept" };
};

async function applyClosed(given: string) {
  const file = await locateSession(given);
  const result = await engine.applyNow(file);
  return result ? [{ file, ...result }] : [];
}

export const apply: RunCommand = async (_, flags) => {
  const { closed } = flags;
  const results = await (closed ? applyClosed(closed) : engine.applyAll((error) => warn(explain(error))));
  const lines = results.map(({ file, outcome, reason }) =>
    [outcome === "queued" ? "still running" : outcome, file, reason].filter(Boolean).join(": "),
  );
  return {
    json: results.map(({ file, outcome, reason }) => ({ file, outcome, reason })),
    lines: lines.length ? lines : ["Nothing is queued."],
    failed: results.some(({ outcome }) => outcome === "kept"),
  };
};
