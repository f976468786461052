// What the tools did in a history. The summary's state and the gate's evidence both come from here.
import { cached, lazy } from "../memo.ts";
import type { Entry } from "../session/message.ts";
import type { FileChange } from "../session/tool-use.ts";
import { classifyCommands, isCheckKind, type RunKind } from "./commands.ts";
import { type ChangedFile, changedFiles } from "./files.ts";
import { type Run, runsOf } from "./runs.ts";
import { hasSucceeded, readSteps, type Step, wasRefused } from "./steps.ts";
import { openTasks, type Task } from "./tasks.ts";

/** What an earlier summary tells of the time before a history whose start is gone. */
export interface EarlierActivity {
  turns?: number;
  files?: FileChange[];
  tasks?: Task[];
}

export interface SubagentReport {
  title: string;
  text: string;
  step: Step;
}

/** Every list is oldest first, and is worked out on first use. */
export interface Activity {
  steps(): Step[];
  /** The checks, commits, pushes and releases of one kind, or of all kinds. */
  runs(kind?: RunKind): Run[];
  /** The last run of each kind of check. */
  lastChecks(): Run[];
  /** Scratch files are among them, and marked. */
  files(): ChangedFile[];
  /** The files, other than scratch, whose last change came after this step. */
  changedAfter(step: Step): ChangedFile[];
  openTasks(): Task[];
  refused(): Step[];
  reports(): SubagentReport[];
  /** The steps of the last turn that have no result or still run, an unanswered question among them. */
  unfinished(): Step[];
}

export function readActivity(history: readonly Entry[], earlier: EarlierActivity = {}): Activity {
  const steps = lazy(() => readSteps(history, earlier.turns));
  const places = lazy(() => new Map<Step | undefined, number>(steps().map((step, index) => [step, index])));
  const placeOf = (step: Step | undefined) => places().get(step) ?? -1;
  const classify = cached(classifyCommands);
  const allRuns = lazy(() => steps().flatMap((step) => runsOf(step, classify)));
  const runs = cached((kind: RunKind | undefined) => allRuns().filter((run) => !kind || run.kind === kind));
  const files = lazy(() => changedFiles(steps(), earlier.files));
  const isOpen = ({ result, turn }: Step) => (!result || result.status === "running") && turn === steps().at(-1)?.turn;
  return {
    steps,
    runs,
    lastChecks: lazy(() => allRuns().filter((run) => isCheckKind(run.kind) && run === runs(run.kind).at(-1))),
    files,
    changedAfter: (step) => files().filter((file) => !file.isScratch && placeOf(file.step) > placeOf(step)),
    openTasks: lazy(() => openTasks(steps(), earlier.tasks)),
    refused: lazy(() => steps().filter(wasRefused)),
    reports: lazy(() => steps().flatMap(reportOf)),
    unfinished: lazy(() => steps().filter(isOpen)),
  };
}

function reportOf(step: Step): SubagentReport[] {
  const { action, result } = step;
  if (action.kind !== "subagent" || !result?.output || !hasSucceeded(step)) return [];
  return [{ title: action.title, text: result.output, step }];
}
