// Where the work stands, in quotations of recorded outcomes. Nothing is concluded from what the history lacks.

import type { Activity } from "../activity/activity.ts";
import { isCheckKind, type RunKind } from "../activity/commands.ts";
import { describeEnding } from "../activity/endings.ts";
import { findCommits, type Run } from "../activity/runs.ts";
import { commandOf, isRunning, type Step } from "../activity/steps.ts";
import { closingQuestion, type Said } from "../facts/conversation.ts";
import { groupBy } from "../lists.ts";
import { lineLabel } from "../record/labels.ts";
import { quoteLine, quoteRun } from "../record/quote.ts";
import { bullet } from "../record/sections.ts";
import { baseName } from "../text/paths.ts";
import { tellSteps } from "./step-lines.ts";

/** The kinds that the state names. A run of another kind, or of an unsure one, is shown as a bare command. */
const RUN_NAMES = new Map<RunKind, string>([
  ["test", "test run"],
  ["lint", "lint run"],
  ["types", "type check"],
  ["build", "build"],
  ["commit", "commit command"],
  ["push", "push"],
  ["pull-request", "command to open a pull request"],
]);
/** How many commits, jobs, files or steps a list shows. */
const MOST_LISTED = 3;

const locate = (step: Step): string => lineLabel(step.result?.entry ?? step.entry);

const quoteCommand = (command: string, printed: string[]): string =>
  quoteRun(command.trim().replaceAll("\n", " ⏎ "), printed);

/** The bullets, most important first. */
export function stateBullets(activity: Activity, conversation: readonly Said[]): string[] {
  const lastNamed = [...RUN_NAMES.keys()].flatMap((kind) => activity.runs(kind).findLast(({ isSure }) => isSure) ?? []);
  // A commit that git reported has a bullet of its own.
  const named = lastNamed.filter(({ outcome }) => !outcome.commit);
  return [
    ...describeTurn(activity, conversation.at(-1)),
    ...[...groupBy(named, ({ step }) => step).values()].flatMap((runs) => describeLastRuns(runs, activity)),
    ...listCommits(activity),
    ...listOtherRuns(activity, lastNamed),
    ...listUnfinished(activity, named),
    ...describeBranch(activity.steps()),
  ];
}

/** What waits for the person, or what the agent did last if that came after the last words. */
function describeTurn(activity: Activity, last: Said | undefined): string[] {
  const asked = activity.unfinished().findLast(({ action }) => action.kind === "question");
  if (asked?.action.kind === "question") {
    return [bullet(`Not yet answered, ${locate(asked)}`, `“${quoteLine(asked.action.questions.join(" "), 600)}”`)];
  }
  const isLater = ({ entry, byUser }: Step) =>
    !byUser && (!last || (entry.session === last.entry.session ? entry.line >= last.line : !entry.session));
  const latest = activity.steps().filter(isLater).slice(-MOST_LISTED);
  if (latest[0]) return [bullet(`The agent's last steps, ${locate(latest[0])}`, tellSteps(latest))];
  if (last?.speaker === "user") return [bullet("", `The last message up to here is the user's, of turn ${last.turn}.`)];
  if (last?.speaker !== "agent" || !closingQuestion(last.text)) return [];
  return [bullet(`Not yet answered, ${lineLabel(last.entry)}`, "the question at the end of the agent's last reply.")];
}

/** The runs of one step. Those that ended alike share a bullet. */
function describeLastRuns(runs: Run[], activity: Activity): string[] {
  return [...groupBy(runs, (run) => describeEnding(run.step, run))].flatMap(([ending, [run, ...others]]) => {
    if (!run) return [];
    const { line, session } = run.step.result?.entry ?? run.step.entry;
    const remarks = [
      session && `in session ${session}`,
      ...others.map(({ kind }) => `also the last ${RUN_NAMES.get(kind)}`),
      run.kind === "push" ? describeLaterCommit(run.step, activity) : undefined,
      ...(isCheckKind(run.kind) ? [describeLaterCheck(run, activity), describeLaterChanges(run.step, activity)] : []),
    ];
    return quoteOutcome(`Last ${RUN_NAMES.get(run.kind)}, line ${line}: ${ending}`, remarks, run);
  });
}

/** The newest run of each kind, where the kind is unsure or has no name. */
function listOtherRuns(activity: Activity, named: Run[]): string[] {
  const shown = new Set(named.map(({ step }) => step));
  const runs = activity.runs();
  // A commit concludes a merge that had stopped at a conflict.
  const lastCommit = runs.findLastIndex(({ kind, isSure }) => kind === "commit" && isSure);
  const newest = runs.filter(
    (run, index) =>
      run === activity.runs(run.kind).at(-1) &&
      !shown.has(run.step) &&
      !(run.kind === "merge" && index < lastCommit && run.outcome.likely === "failed"),
  );
  return [...new Map(newest.map((run) => [run.step, run])).values()]
    .filter(({ step, outcome }) => commandOf(step) && !outcome.commit && step.result && !isRunning(step))
    .slice(-MOST_LISTED)
    .toReversed()
    .map((run) => quoteOutcome(`Command, ${locate(run.step)}: ${describeEnding(run.step, run)}`, [], run));
}

function quoteOutcome(
  opening: string,
  remarks: (string | undefined)[],
  { step, command, excerpt, outcome }: Run,
): string {
  const { outputEntry, isShared } = step.result ?? {};
  const printer = isShared ? "The script, which did other things too," : excerpt === command ? "It" : "The whole line";
  const printed = outcome.printed.length
    ? `. ${printer} printed${outputEntry ? `, at ${lineLabel(outputEntry)}` : ""}`
    : "";
  const label = [opening, step.byUser && "run by the user", ...remarks].filter(Boolean).join("; ");
  return bullet(label + printed, quoteCommand(excerpt, outcome.printed));
}

/** A script that does several things may have repeated the run. */
function describeLaterCheck(run: Run, activity: Activity): string | undefined {
  const runs = activity.runs();
  const later = runs
    .slice(runs.indexOf(run) + 1)
    .findLast(({ kind, step }) => (kind === run.kind || kind === "check") && step !== run.step);
  return later && `\`${quoteLine(later.excerpt, 50).replaceAll("`", "'")}\` ran after it (${locate(later.step)})`;
}

function describeLaterChanges(step: Step, activity: Activity): string | undefined {
  const names = [...new Set(activity.changedAfter(step).map(({ path }) => quoteLine(baseName(path), 60)))];
  if (!names.length) return undefined;
  return `changed after it: ${names.slice(-MOST_LISTED).join(", ")}${names.length > MOST_LISTED ? " and others" : ""}`;
}

function describeLaterCommit(step: Step, activity: Activity): string | undefined {
  const steps = activity.steps();
  const commit = steps
    .slice(steps.indexOf(step) + 1)
    .flatMap(findCommits)
    .at(-1);
  return commit && `commit ${commit.hash} came after it`;
}

/** Git reports no commit that is made with `--quiet`, so older reports would pass for the newest. */
function listCommits(activity: Activity): string[] {
  const attempts = activity.runs("commit").filter(({ isSure, step }) => isSure || findCommits(step).length);
  const newest = attempts.at(-1)?.step;
  return attempts
    .slice(-MOST_LISTED)
    .flatMap(({ step }) => findCommits(step).map((commit) => ({ step, ...commit })))
    .slice(-MOST_LISTED)
    .toReversed()
    .map(({ step, hash, subject, branch }, index) => {
      const remarks = [
        `“${quoteLine(subject, 100)}” on ${quoteLine(branch, 100)}`,
        step.byUser && "made by the user",
        commandOf(step).includes(" --amend") && "made with --amend",
        !index && step === newest && describeLaterChanges(step, activity),
      ];
      const place = lineLabel(step.result?.outputEntry ?? step.result?.entry ?? step.entry);
      return bullet(`Commit ${hash}, ${place}`, remarks.filter(Boolean).join("; "));
    });
}

function listUnfinished(activity: Activity, named: Run[]): string[] {
  return activity
    .unfinished()
    .filter(({ action }) => action.kind === "command" || action.kind === "subagent")
    .filter((step) => step.result || !named.some((run) => run.step === step))
    .slice(-MOST_LISTED)
    .toReversed()
    .map((step) => {
      const { action, result } = step;
      const job = isRunning(step) && result?.handle ? `Job ${quoteLine(result.handle, 60)}` : "Call";
      const what =
        action.kind === "subagent"
          ? `subagent “${quoteLine(action.title || action.prompt, 100)}”`
          : quoteCommand(commandOf(step), []);
      return bullet(`${job} with no recorded end, ${locate(step)}`, what);
    });
}

const NAMES_BRANCH =
  /^(?:On branch |Already on '|Switched to (?:a new |and reset )?branch '|## (?=\S+\.\.\.)|\[(?=\S+ (?:\(root-commit\) )?[0-9a-f]{7,40}\]))([^\s']+)/gm;
const MAY_SWITCH = /\bgit (?:-C \S+ )?(?:switch|checkout (?!.*-- ))|\bgh pr (?:checkout|merge)/;

/** A later command that may have left the branch without naming the new one makes the old name misleading. */
function describeBranch(steps: readonly Step[]): string[] {
  for (const step of steps.toReversed()) {
    const command = commandOf(step);
    if (!/\b(?:git|gh) /.test(command)) continue;
    const named = [...(step.result?.output ?? "").matchAll(NAMES_BRANCH)].at(-1)?.[1]?.split("...")[0];
    const place = lineLabel(step.result?.outputEntry ?? step.result?.entry ?? step.entry);
    if (named) return [bullet(`Branch that git last named, ${place}`, quoteLine(named, 100))];
    if (MAY_SWITCH.test(command)) break;
  }
  return [];
}
