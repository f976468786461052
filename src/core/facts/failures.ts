// Commands that failed and were not seen to succeed afterwards.
import { classifyCommands, isCheckKind, type ShellCommand } from "../activity/commands.ts";
import { searchedOutput, tellingLines } from "../activity/output.ts";
import { runsOf } from "../activity/runs.ts";
import { commandOf, hasFailed, type Step, wasRefused } from "../activity/steps.ts";
import { quoteRun } from "../record/quote.ts";
import type { Fact } from "./fact.ts";
import { makeFact, sourceOf } from "./make.ts";

const MOST_FAILURES = 3;
/** A failure further back than this has been worked around, or no longer matters. */
const RECENT_CALLS = 150;
/** The same holds after so many turns, unless it was a test, a build or a linter. */
const RECENT_TURNS = 3;
const MOST_COMMANDS = 12;

export function failureFacts(steps: Step[], carried: Fact[]): Fact[] {
  const later: ShellCommand[] = [];
  const failures: Fact[] = [];
  const lastTurn = steps.at(-1)?.turn ?? 0;
  const isSettled = (commands: ShellCommand[]) =>
    commands.some((command) => later.some((other) => covers(other, command)));
  for (const step of steps.slice(-RECENT_CALLS).reverse()) {
    const line = commandOf(step);
    if (!line || !step.result || wasRefused(step) || step.result.status === "running") continue;
    const commands = workIn(line);
    const matters = step.turn > lastTurn - RECENT_TURNS || commands.some(isCheck);
    if (matters && commands.length && !isSettled(commands.slice(-1)) && seemsFailed(step)) {
      const text = quoteRun(line, tellingLines(searchedOutput(step)));
      failures.unshift(makeFact("failure", text, { mustKeep: false, source: sourceOf(step.entry, step.turn) }));
    }
    later.push(...commands);
  }
  const open = carried.filter(
    ({ text }) => steps.length < RECENT_CALLS && !isSettled(workIn(/^\$ (.*)/.exec(text)?.[1] ?? "")),
  );
  return [...open, ...failures].slice(-MOST_FAILURES);
}

const workIn = (line: string): ShellCommand[] =>
  classifyCommands(line)
    .filter(({ isIncidental }) => !isIncidental)
    .slice(0, MOST_COMMANDS);

const isCheck = ({ kinds }: ShellCommand): boolean => kinds.some(isCheckKind);

/** A pipe hides the exit status, so what a check printed counts too. */
function seemsFailed(step: Step): boolean {
  const checks = runsOf(step).filter(({ kind }) => isCheckKind(kind));
  if (checks.some(({ outcome }) => outcome.likely === "failed")) return true;
  return hasFailed(step) && !checks.some(({ outcome }) => outcome.cause === "pipe");
}

/** The program, with its subcommand if it seems to have one. */
const nameOf = ({ program, operands: [first = ""] }: ShellCommand): string =>
  /^[a-z][\w:-]*$/.test(first) ? `${program} ${first}` : program;

/** The files or packages that a command is limited to. */
const targetsOf = ({ operands }: ShellCommand): string[] =>
  operands
    .filter((word) => /^\S*[/.]\w/.test(word.slice(0, 200)) && !/\s/.test(word))
    .map((path) => path.replace(/^\.\/|\.\.\.$|::.*/g, ""));

/** Whether a later run tells how an earlier one would go now. Code whose tests ran has been built. */
function covers(later: ShellCommand, earlier: ShellCommand): boolean {
  if (!isCheck(later) || !isCheck(earlier)) return nameOf(later) === nameOf(earlier);
  if (later.kinds.includes("test") && earlier.kinds.includes("build")) return true;
  if (!later.kinds.some((kind) => earlier.kinds.includes(kind))) return false;
  const [wide, narrow] = [targetsOf(later), targetsOf(earlier)];
  // A path may be given once from the project's folder and once in full.
  return (
    !wide.length || wide.some((path) => narrow.some((target) => target.includes(path) || path.endsWith(`/${target}`)))
  );
}
