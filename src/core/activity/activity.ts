// What the tools did in a history. The summary's state and the gate's evidence both come from here.

import { groupBy } from "../lists.ts";
import { cached, lazy } from "../memo.ts";
import { type Entry, isPrompt } from "../session/message.ts";
import type { FileChange } from "../session/tool-use.ts";
import { classifyCommands, type RunKind } from "./commands.ts";
import { type ChangedFile, changedFiles } from "./files.ts";
import { type Run, runsOf } from "./runs.ts";
import { hasSucceeded, isRunning, readSteps, type Step, wasRefused } from "./steps.ts";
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
  /** The message that holds it. */
  entry: Entry;
  /** The call that started the subagent, if the history has it and this is the last report. */
  step?: Step;
}

/** Every list is oldest first, and is worked out on first use. */
export interface Activity {
  steps(): Step[];
  /** The checks, commits, pushes and releases of one kind, or of all kinds. */
  runs(kind?: RunKind): Run[];
  /** Scratch files are among them, and marked. */
  files(): ChangedFile[];
  /** The files, other than scratch, whose last change came after this step. */
  changedAfter(step: Step): ChangedFile[];
  openTasks(): Task[];
  refused(): Step[];
  reports(): SubagentReport[];
  /** The jobs with no recorded end, and the newest reply's calls with no result, an unanswered question among them. */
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
  // A call that was followed by another reply or prompt was abandoned.
  const newest = lazy(() => history.findLast((entry) => entry.role === "assistant" || isPrompt(entry)));
  const isOpen = (step: Step) => isRunning(step) || (!step.result && step.entry === newest());
  return {
    steps,
    runs,
    files,
    changedAfter: (step) => files().filter((file) => !file.isScratch && placeOf(file.step) > placeOf(step)),
    openTasks: lazy(() => openTasks(steps(), earlier.tasks)),
    refused: lazy(() => steps().filter(wasRefused)),
    reports: lazy(() => findReports(history, steps())),
    unfinished: lazy(() => steps().filter(isOpen)),
  };
}

function findReports(history: readonly Entry[], steps: Step[]): SubagentReport[] {
  const finished = steps.filter((step) => step.action.kind === "subagent" && hasSucceeded(step) && step.result?.output);
  const byEntry = groupBy(finished, ({ result }) => result?.entry);
  return history.flatMap((entry): SubagentReport[] => {
    const joined = byEntry.get(entry)?.map((step) => {
      const title = step.action.kind === "subagent" ? step.action.title : "";
      return { title, text: step.result?.output ?? "", entry, step };
    });
    if (joined || entry.kind !== "report") return joined ?? [];
    return [{ title: entry.name ?? "", text: entry.body ?? entry.content, entry }];
  });
}
