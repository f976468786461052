// Where the work stands, from the recorded outcomes of the whole history and from nothing that anyone claimed.
import type { Activity } from "../activity/activity.ts";
import type { RunKind } from "../activity/commands.ts";
import { commitIn, type Run, type UnknownCause } from "../activity/runs.ts";
import { commandOf, type Step } from "../activity/steps.ts";
import { closingQuestion, type Said } from "../facts/conversation.ts";
import { plural } from "../format.ts";
import { quoteRun, quoteTool } from "../record/quote.ts";
import { bullet } from "../record/sections.ts";
import { baseName } from "../text/paths.ts";
import { lineOf, tellSteps } from "./step-lines.ts";

const RUN_NAMES: Record<RunKind, string> = {
  test: "test run",
  lint: "lint run",
  types: "type check",
  build: "build",
  check: "run of all checks",
  ci: "CI command",
  commit: "attempt to commit",
  push: "push",
  merge: "merge",
  release: "release",
  "pull-request": "pull request",
};
const UNKNOWN: Record<UnknownCause, string> = {
  unfinished: "had not finished",
  pipe: "exit status hidden by a pipe",
  chain: "exit status hidden by other commands",
  unrecorded: "exit status not recorded",
  contradicted: "exit status 0",
};
const MOST_COMMITS = 3;
const MOST_NAMED = 3;
const LAST_STEPS = 3;

/** The bullets, most important first. */
export function stateBullets(activity: Activity, conversation: readonly Said[]): string[] {
  const checks = activity.lastChecks().toReversed();
  const deliveries = (["push", "pull-request", "release"] as const).flatMap((kind) => activity.runs(kind).slice(-1));
  return [
    ...pendingBullets(activity, conversation.at(-1)),
    ...runBullets(checks, activity),
    ...commitBullets(activity),
    ...runBullets(deliveries, activity),
  ];
}

/** What waits for the person, and what the agent was in the middle of. */
function pendingBullets(activity: Activity, last: Said | undefined): string[] {
  const unfinished = activity.unfinished().slice(-LAST_STEPS);
  const bullets = unfinished.map((step) =>
    step.action.kind === "question"
      ? bullet(`Not yet answered, line ${step.line}`, `“${quoteTool(step.action.questions.join(" "), 600)}”`)
      : bullet(`Unfinished, line ${lineOf(step)}`, tellSteps([step])),
  );
  const later = activity.steps().filter((step) => step.line >= (last?.line ?? 0) && !unfinished.includes(step));
  const latest = later.slice(-LAST_STEPS);
  if (latest[0])
    return [...bullets, bullet(`The agent was at work. Last steps, line ${lineOf(latest[0])}`, tellSteps(latest))];
  if (unfinished.length || !last) return bullets;
  if (last.speaker === "user")
    return [bullet("", `The agent had not yet replied to the user's message of turn ${last.turn}.`)];
  const question = last.speaker === "agent" && closingQuestion(last.text);
  return question
    ? [bullet(`Not yet answered, line ${last.line}`, "the question at the end of the agent's last reply.")]
    : [];
}

/** One command that does several things is told once. */
function runBullets(runs: readonly Run[], activity: Activity): string[] {
  const keyOf = ({ step, outcome }: Run) => `${step.line} ${step.call.id} ${outcome.status}`;
  return runs.flatMap((run) => {
    const same = runs.filter((other) => keyOf(other) === keyOf(run));
    if (same[0] !== run) return [];
    const { kind, step, command, outcome } = run;
    const names = same.map((each) => RUN_NAMES[each.kind]).join(" and ");
    // A look at a pipeline succeeds whatever the pipeline did.
    const passed = /^(?:test|lint|types|build|check)$/.test(kind) ? "passed" : "exit status 0";
    const ending = outcome.cause ? UNKNOWN[outcome.cause] : outcome.status === "failed" ? "failed" : passed;
    const since = kind === "push" ? commitsSince(step, activity) : changesSince(step, activity);
    const label = `Last ${names}, line ${lineOf(step)}: ${ending}; ${since}. It printed${outcome.printed.length ? "" : " nothing"}`;
    return bullet(label, quoteRun(command, outcome.printed));
  });
}

function changesSince(step: Step, activity: Activity): string {
  const files = activity.changedAfter(step);
  if (!files.length) return "no file changed after it";
  const names = files.slice(-MOST_NAMED).map(({ path }) => quoteTool(baseName(path), 60));
  return `${plural(files.length, "file")} changed after it (${files.length > MOST_NAMED ? "…, " : ""}${names.join(", ")})`;
}

function commitsSince(step: Step, activity: Activity): string {
  const later = activity.runs("commit").filter((run) => run.step.line > step.line && run.outcome.likely === "passed");
  return later.length ? `${plural(later.length, "commit")} came after it` : "no commit came after it";
}

function commitBullets(activity: Activity): string[] {
  const attempts = activity.runs("commit");
  const branch = branchOf(activity.steps());
  const onBranch = branch ? [bullet("", `Git was last seen on branch ${quoteTool(branch, 100)}.`)] : [];
  const last = attempts.at(-1);
  if (!last) {
    const hasChanges = activity.files().some(({ isScratch, step }) => step && !isScratch);
    return hasChanges ? [bullet("", "No commit by the agent is recorded."), ...onBranch] : onBranch;
  }
  const made = attempts
    .slice(-4 * MOST_COMMITS)
    .flatMap(({ step, outcome: { commit } }) => (commit ? { step, ...commit } : []))
    .slice(-MOST_COMMITS);
  const commits = made.toReversed().map(({ step, hash, subject }, index) => {
    const since = index || step !== last.step ? "" : `; ${changesSince(step, activity)}`;
    return bullet(`Commit ${hash}, line ${lineOf(step)}`, `“${quoteTool(subject, 100)}”${since}`);
  });
  const unpushed =
    made.length && !activity.runs("push").length ? [bullet("", "No push by the agent is recorded.")] : [];
  return [...runBullets(last.outcome.commit ? [] : [last], activity), ...commits, ...unpushed, ...onBranch];
}

function branchOf(steps: readonly Step[]): string | undefined {
  const branchIn = (step: Step) => {
    const output = /\bgit /.test(commandOf(step)) ? (step.result?.output.slice(0, 2000) ?? "") : "";
    const named = /^(?:On branch |Already on '|Switched to (?:a new )?branch '|## (?=\S+\.\.\.))([^\s']+)/m.exec(
      output,
    );
    return commitIn(output)?.branch ?? named?.[1]?.split("...")[0];
  };
  const step = steps.findLast(branchIn);
  return step && branchIn(step);
}
