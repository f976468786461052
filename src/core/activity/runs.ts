// The checks, commits and pushes that the agent ran, and how far the record shows how each ended.
import { lazy } from "../memo.ts";
import { classifyCommands, kindsNamed, type RunKind, type ShellCommand } from "./commands.ts";
import {
  closingLines,
  countPassed,
  readableOutput,
  readTally,
  searchedOutput,
  showsCrash,
  showsErrors,
  showsTestTally,
  tellingLines,
} from "./output.ts";
import { commandOf, hasFailed, type Step, wasRefused } from "./steps.ts";

export type Ending = "passed" | "failed";

/**
 * Why no exit status tells how a run ended. It has not run to its end; it was piped into another program; the line's status may
 * be another command's; the agent recorded none; or it is 0 although the tally counts failures.
 */
export type UnknownCause = "unfinished" | "pipe" | "chain" | "unrecorded" | "contradicted";

export interface RunOutcome {
  /** `passed` and `failed` rest on the record. Of an `unknown` run, say only what it printed. */
  status: Ending | "unknown";
  cause?: UnknownCause;
  /** The status if it is known, else a guess from the output. Absent while the run has not ended. */
  likely?: Ending;
  /** The telling lines of a likely failure, else the tally or the last lines. Raw session text. */
  printed: string[];
  /** How many tests the output says passed; 0 if it does not say. */
  testsPassed: number;
  /** The commit that it made. */
  commit?: Commit;
}

export interface Commit {
  branch: string;
  hash: string;
  subject: string;
}

export interface Run {
  kind: RunKind;
  /** The program or the task's exact name says so. Otherwise the kind is a guess, and must not be stated. */
  isSure: boolean;
  /** The command line, or of a long one the command of this kind. */
  excerpt: string;
  /** The whole command line, or the name of a tool that is no shell. */
  command: string;
  step: Step;
  /** Worked out on first use, since it reads the output. */
  readonly outcome: RunOutcome;
}

const COMMITTED = /^\[([^\]\n]{1,120}?) (?:\(root-commit\) )?([0-9a-f]{7,40})\] ?(.*)/gm;
const PUSHED = /^ [ +*] +(?:[0-9a-f]{7,40}\.{2,3}[0-9a-f]{7,40}|\[new \w+\]) +\S+ -> /m;
/** Tools and programs that show what was done elsewhere. */
const LOOKS = /(?:^|[_.-])(?:get|list|read|fetch|search|view|show|find|compare)(?:[_A-Z-]|$)/;
const FETCHES = /^(?:git|gh|glab|curl|wget)$/;
const LONGEST_SHOWN = 160;

/** A run for each kind of thing that a step does. A refused step ran nothing. */
export function runsOf(step: Step, classify: (line: string) => ShellCommand[] = classifyCommands): Run[] {
  if (wasRefused(step)) return [];
  const line = commandOf(step);
  const commands = line ? classify(line) : [];
  // A tool that is not a shell, such as `run_tests`, hints by its name at what it does.
  const isTool = step.action.kind === "other" && !LOOKS.test(step.call.name);
  const kinds = new Set(isTool ? kindsNamed(step.call.name) : commands.flatMap(({ kinds }) => kinds));
  const sure = new Set(commands.flatMap(({ sureKinds }) => sureKinds));
  // A project's own script shows by a tally that it ran tests.
  const mayTest = commands.some(({ isIncidental, program }) => !isIncidental && !FETCHES.test(program));
  if (mayTest && !sure.has("test") && !step.result?.isShared && showsTestTally(readableOutput(step))) {
    const isChecking = (kind: RunKind) => kind === "test" || kind === "check";
    if (commands.some(({ kinds, program }) => kinds.some(isChecking) && !FETCHES.test(program))) sure.add("test");
    kinds.add("test");
  }
  return [...kinds].map((kind) => {
    const outcome = lazy(() => readOutcome(step, kind, commands));
    const own =
      commands.findLast(({ sureKinds }) => sureKinds.includes(kind)) ??
      commands.findLast(({ kinds }) => kinds.includes(kind));
    return {
      kind,
      isSure: sure.has(kind),
      command: line || step.call.name,
      excerpt: excerptFrom(line, commands, own) || step.call.name,
      step,
      get outcome() {
        return outcome();
      },
    };
  });
}

function excerptFrom(line: string, commands: ShellCommand[], own: ShellCommand | undefined): string {
  if (!own || line.length <= LONGEST_SHOWN || commands.length < 2) return line;
  const words = own.words.map((word) => (/\s/.test(word) ? `"${word}"` : word));
  const rest = own === commands.at(-1) ? [] : [own.joiner, "…"];
  return [...(own === commands[0] ? [] : ["…"]), ...words, ...rest].join(" ");
}

/** The commits that git reported in a step. A command that only reads can print such a report too, from a log. */
export function findCommits(step: Step): Commit[] {
  const reports = [...(commandOf(step) && step.result?.output ? step.result.output : "").matchAll(COMMITTED)];
  if (!reports.length || !classifyCommands(commandOf(step)).some(({ kinds }) => kinds.includes("commit"))) return [];
  return reports.map(([, branch = "", hash = "", subject = ""]) => ({ branch, hash, subject }));
}

function readOutcome(step: Step, kind: RunKind, commands: ShellCommand[]): RunOutcome {
  const output = searchedOutput(step);
  const testsPassed = countPassed(output);
  if (!step.result || step.result.status === "running" || step.result.status === "stopped") {
    return { status: "unknown", cause: "unfinished", printed: closingLines(output), testsPassed };
  }
  // Git reports what it did, whatever else the line went on to do.
  const commit = kind === "commit" ? findCommits(step).at(-1) : undefined;
  if (commit || (kind === "push" && PUSHED.test(output) && !showsErrors(output))) {
    return { status: "passed", likely: "passed", printed: closingLines(output), testsPassed, commit };
  }
  const failed = hasFailed(step);
  const tally = readTally(output);
  let cause = whyHidden(step, kind, commands);
  if (kind === "test" && tally === "failed") {
    if (failed && cause === "chain") cause = undefined;
    if (!failed) cause ??= "contradicted";
  }
  const looksFailed = () =>
    kind === "test" && tally
      ? tally === "failed"
      : (failed && cause !== "pipe") ||
        tally === "failed" ||
        showsErrors(output) ||
        (kind === "test" && showsCrash(output));
  const likely = (cause ? looksFailed() : failed) ? "failed" : "passed";
  const printed = likely === "failed" ? tellingLines(output) : closingLines(output);
  return { status: cause ? "unknown" : likely, cause, likely, printed, testsPassed };
}

/** Why the step's exit status need not be that of its commands of this kind, or `undefined` if it is. */
function whyHidden(step: Step, kind: RunKind, commands: ShellCommand[]): UnknownCause | undefined {
  // Where only the output shows the kind, any command that does real work may be the one.
  const isNamed = commands.some(({ kinds }) => kinds.includes(kind));
  const isOwn = ({ kinds, isIncidental }: ShellCommand) => (isNamed ? kinds.includes(kind) : !isIncidental);
  const keepsPipeStatus = commands.some(({ words }) => words[0] === "set" && words.includes("pipefail"));
  if (!keepsPipeStatus && commands.some((command) => isOwn(command) && command.joiner === "|")) return "pipe";
  // The line's status is that of the commands after its last `;`, `||` or `&`.
  const isBreak = ({ joiner }: ShellCommand, index: number) =>
    joiner === "&" || joiner === "||" || (joiner === ";" && index < commands.length - 1);
  const deciding = commands.slice(commands.findLastIndex(isBreak) + 1);
  if (commands.length && !deciding.some(isOwn)) return "chain";
  if (hasFailed(step)) {
    // What only looks at things is trusted to have worked on the way to a run, but can fail after it.
    const last = deciding.findLastIndex(isOwn);
    const isSuspect = (command: ShellCommand, index: number) =>
      !isOwn(command) && (!command.isIncidental || (index > last && !/^(?:echo|head|tail|tee)$/.test(command.program)));
    return deciding.some(isSuspect) ? "chain" : undefined;
  }
  if (commands.filter(isOwn).length > deciding.filter(isOwn).length) return "chain";
  return step.result?.exitCode === undefined ? "unrecorded" : undefined;
}
