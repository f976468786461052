// The tool traffic that is worth spare room: the newest outputs and edits, subagents' reports, and the task's own text.
import type { Activity } from "../activity/activity.ts";
import { readableOutput } from "../activity/output.ts";
import { commandOf, hasSucceeded, type Step } from "../activity/steps.ts";
import { lazy } from "../memo.ts";
import { clip } from "../record/quote.ts";
import { maskSecrets } from "../record/secrets.ts";
import { bullet, type SectionName } from "../record/sections.ts";
import type { Entry } from "../session/message.ts";
import { editOf } from "../session/tool-use.ts";
import type { Sheet, Slot } from "./sheet.ts";
import { sourceSteps } from "./sources.ts";
import { actionOf, lineOf } from "./step-lines.ts";

export interface Excerpt {
  slot: Slot;
  label: string;
  /** Masked, but not yet clipped. It is worked out only if there may be room for it. */
  text(): string;
  /** How many of its kind are newer. */
  age: number;
  /** The most characters that it is given, and that it has been given so far. */
  longest: number;
  shown: number;
}

const RECENT_STEPS = 300;
const MOST_OUTPUTS = 8;
const MOST_REPORTS = 6;
const LONGEST_OUTPUT = 1200;
const LONGEST_TEXT = 6000;
/** The sizes through which an excerpt grows. */
const LENGTHS = [400, 1200, 3000, LONGEST_TEXT];
/** Edits are many and small, so each ages less than an output or a report does. */
const EDIT_AGEING = 1 / 3;

/** What an edit put in or, if nothing, what it took out. */
function changeIn(step: Step): [label: string, text: string] | undefined {
  const edit = hasSucceeded(step) ? editOf(step.action) : undefined;
  const added = edit?.text.trim();
  const removed = !added && edit?.removed?.trim();
  return added ? ["New text", added] : removed ? ["Removed text", removed] : undefined;
}

/** Newest first. A command's output is outdated by that of its next run. */
function outputSteps(recent: readonly Step[]): Step[] {
  const steps = recent.slice(0, 5 * MOST_OUTPUTS);
  const isNewestRun = (step: Step) => steps.find((other) => commandOf(other) === commandOf(step)) === step;
  // What was only looked at can be looked at again, unless the agent was in the middle of it.
  const isWanted = (step: Step, age: number) =>
    step.action.kind === "command" ? isNewestRun(step) : age < 3 && /^(?:read|search|other)$/.test(step.action.kind);
  const outputs = steps.filter((step, age) => !editOf(step.action) && isWanted(step, age)).slice(0, MOST_OUTPUTS);
  // It alone shows the changes that are not the agent's, which a commit must leave out.
  const workingTree = recent.find((step) => /\bgit status\b/.test(commandOf(step)));
  return workingTree && !outputs.includes(workingTree) ? outputs.toSpliced(2, 0, workingTree) : outputs;
}

/** Adds their slots, in the order of the history. */
export function addExcerpts(sheet: Sheet, history: readonly Entry[], activity: Activity): Excerpt[] {
  const recent = activity.steps().slice(-RECENT_STEPS).reverse();
  const reports = activity.reports().map(({ step }) => step);
  const kinds: { section: SectionName; steps: Step[]; longest?: number; ageing?: number }[] = [
    { section: "activity", steps: outputSteps(recent), longest: LONGEST_OUTPUT },
    { section: "activity", steps: recent.filter(changeIn), ageing: EDIT_AGEING },
    { section: "source", steps: sourceSteps(history, activity.steps()) },
    { section: "report", steps: reports.slice(-MOST_REPORTS).reverse() },
  ];
  const chosen = new Map<Step, { section: SectionName; age: number; longest: number }>();
  for (const { section, steps, longest = LONGEST_TEXT, ageing = 1 } of kinds) {
    for (const [place, step] of steps.entries()) chosen.set(step, { section, age: place * ageing, longest });
  }
  return [...chosen]
    .sort(([a], [b]) => lineOf(a) - lineOf(b))
    .map(([step, { section, age, longest }]) => {
      const [name, changed] = changeIn(step) ?? ["Output"];
      const label = `${name}, line ${changed ? step.line : lineOf(step)}, ${actionOf(step, 160).join(" ")}`;
      const text = lazy(() => maskSecrets(changed ?? readableOutput(step)).trim());
      return { slot: sheet.add(section), label, text, age, longest, shown: 0 };
    });
}

/** A new excerpt grows long before an old one is begun. */
export function putExcerpts(sheet: Sheet, excerpts: readonly Excerpt[]): void {
  const growths = excerpts
    .toReversed()
    .flatMap((excerpt) => LENGTHS.map((most) => ({ excerpt, most, cost: most * (1 + excerpt.age) })));
  for (const { excerpt, most } of growths.sort((a, b) => a.cost - b.cost)) {
    const { slot, label, text, longest, shown } = excerpt;
    if (!shown && label.length > sheet.room) continue;
    const length = Math.min(most, longest, text().length);
    if (length > shown && sheet.put(slot, bullet(label, clip(text(), length)))) excerpt.shown = length;
  }
}
