// The checks, commits and pushes that the agent ran, and how each ended.
import { type Call, callsIn, commandsOf, hasFailed } from "../facts/calls.ts";
import { outputOf } from "../facts/output.ts";
import { simpleCommands } from "../facts/shell.ts";
import { object } from "../json.ts";
import { lazy } from "../memo.ts";
import type { Entry } from "../session/message.ts";

export type RunKind =
  "test" | "lint" | "types" | "build" | "check" | "ci" | "commit" | "push" | "merge" | "release" | "pull-request";

export interface Run {
  command: string;
  call: Call;
  /** `undefined` if the history does not show how it ended. */
  passed(): boolean | undefined;
  /** How many tests its output says passed; 0 if it does not say. */
  testsPassed(): number;
}

const COMMANDS: Record<RunKind, RegExp> = {
  test: /test|\b(?:jest|mocha|rspec|phpunit|tox|nox|spec|e2e|cypress|playwright|act|ci|(?<!no-)verify|precommit)\b/i,
  lint: /lint|\b(?:ruff|clippy|biome|flake8|rubocop|credo|vet|shellcheck|pre-?commit)\b/i,
  types: /type-?check|\b(?:tsc|tsgo|pyright|mypy|ty|types|dialyzer)\b/i,
  build: /\b(?:build|compile|make|tsc|mvn|gradlew?|webpack|cmake|gcc|javac|(?:cargo|go|dotnet) (?:run|install))\b/i,
  check: /\b(?:run|make|cargo|pnpm|yarn|just|mise) check\b/,
  ci: /\b(?:act|ci|gh (?:run|api|pr (?:checks|view|status))|actions|pipelines?)\b/,
  commit:
    /\b(?:git|jj|hg|svn|gt|run|make|just)\b.{0,200}? (?:commit|cherry-pick|revert|rebase|merge)(?![\w-])|^(?:\w{1,20} ){0,4}commit\b/,
  push: /\bpush\b|\bgh pr create\b/,
  merge: /\b(?:merge|rebase|pull)\b/,
  release: /publish|deploy|upload|release|\b(?:vercel|kubectl|helm|terraform)\b/,
  "pull-request": /\b(?:pr|mr) create\b|pull.?request|\/pulls\b/i,
};
/** These only look at things, whatever their arguments are called. */
const LOOKS =
  /^(?:cat|ls|cd|rg|grep|find|sed|awk|head|tail|wc|echo|printf|mkdir|rm|mv|cp|touch|chmod|nl|which|tree|gofmt|test|git (?:add|diff|log|show|status|stash|checkout|grep|mv|rm|branch|switch|restore))\b/;
const ONLY_LISTS = / --(?:help|version|collect-only|markers|list(?:-?tests)?|dry-run)\b/i;
const FAILED =
  /\b[1-9]\d{0,5} (?:failed|failing|failures?|errors?)\b|^(?:--- )?FAIL(?:ED)?\b|\berror(?: TS\d|\[E\d)|^(?:error|fatal): |\bERROR task failed|\bnpm (?:ERR!|error)|\bBUILD FAIL|\[rejected\]|\b(?:exit(?:ed with)? (?:code|status)|Exit Code):? [1-9]/m;
const TESTS_FAILED = /\b[1-9]\d{0,5} (?:failed|failing|failures?)\b|\bFAIL/;
export const TESTS_PASSED = /\b\d{1,6} pass(?:ed|ing)\b|^ok\s|\b0 failures\b/m;
const CRASHED = /^(?:Traceback \(|panic: |\*\* \(|\w{1,40}(?:Error|Exception): |Segmentation fault)/m;
const CRASH_LENGTH = 3000;
const COMMITTED = /^\[[^\]\n]{1,120} [0-9a-f]{7,40}\]/m;
const STILL_RUNNING = /\b(?:running with session ID|running in (?:the )?background with ID:?) (\w{1,40})/i;
const MAX_RUNS = 100;
const MAX_COMMAND = 10_000;
const MAX_COUNTED = 100_000;

/** The commands of a shell line, without the messages, patterns and scripts that they are given. */
const stepsOf = (command: string, depth = 0): string[] =>
  simpleCommands(command)
    .flatMap(({ words }) =>
      /sh$/.test(words[0] ?? "") && /^-l?c$/.test(words[1] ?? "") && !depth
        ? stepsOf(words[2] ?? "", 1)
        : words.filter((word) => !/\s/.test(word)).join(" "),
    )
    .filter((step) => !LOOKS.test(step) && !ONLY_LISTS.test(step));

/** A tool that is not a shell, such as `run_tests`, says by its name what it does. */
export const commandOf = (call: Call): string =>
  (commandsOf(call).join("\n") || call.name.replaceAll("_", " ")).slice(0, MAX_COMMAND);

function runOf(call: Call, command: string, kind: RunKind, isChain: boolean): Run {
  return {
    command,
    call,
    passed: lazy(() => {
      if (!call.result || STILL_RUNNING.test(call.result.content.slice(0, 200))) return undefined;
      const output = outputOf(call.result);
      // In a chain of commands, a later one may fail after this one did its work.
      if (kind === "commit" && COMMITTED.test(output)) return true;
      if (kind === "test" && isChain && TESTS_PASSED.test(output) && !TESTS_FAILED.test(output)) return true;
      // A pipe hides the exit status of a run that never got as far as its tally.
      const hasCrashed = kind === "test" && !TESTS_PASSED.test(output) && CRASHED.test(output.slice(-CRASH_LENGTH));
      return !hasFailed(call) && !FAILED.test(output) && !hasCrashed;
    }),
    testsPassed: lazy(() =>
      (call.result?.content.length ?? 0) > MAX_COUNTED
        ? 0
        : (call.result?.content.match(/\d{1,6}(?= pass(?:ed|ing)\b)/g) ?? []).reduce(
            (sum, count) => sum + Number(count),
            0,
          ),
    ),
  };
}

/** The calls, without those that only poll a running command. Each such command has its last poll's result. */
export function finishedCalls(history: readonly Entry[]): Call[] {
  const running = new Map<unknown, Call>();
  return callsIn(history).filter((call) => {
    const { session_id, bash_id, task_id } = object(call.args);
    const handle = session_id ?? bash_id ?? task_id;
    const polled = running.get(typeof handle === "number" ? String(handle) : handle);
    if (polled) polled.result = call.result ?? polled.result;
    const started = !polled && STILL_RUNNING.exec(call.result?.content.slice(0, 200) ?? "")?.[1];
    if (started) running.set(started, call);
    return !polled;
  });
}

/** The newest runs of a kind, oldest first. */
export function runsOf(calls: readonly Call[], kind: RunKind): Run[] {
  const runs: Run[] = [];
  for (const call of calls.toReversed()) {
    const command = commandOf(call);
    if (!COMMANDS[kind].test(command)) continue;
    const steps = stepsOf(command);
    if (steps.some((step) => COMMANDS[kind].test(step))) runs.push(runOf(call, command, kind, steps.length > 1));
    if (runs.length === MAX_RUNS) break;
  }
  return runs.reverse();
}
