// The tool traffic that is worth spare room: the newest outputs and edits, subagents' reports, and the task's own text.
import type { Activity } from "../activity/activity.ts";
import { readableOutput } from "../activity/output.ts";
import { hasSucceeded, type Step } from "../activity/steps.ts";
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
  /** Masked, but not yet clipped. */
  text: string;
  /** The most characters that it is given, and that it has been given so far. */
  longest: number;
  shown: number;
}

const RECENT_STEPS = 150;
const MOST_OUTPUTS = 6;
const MOST_EDITS = 8;
const MOST_REPORTS = 6;
const LONGEST_OUTPUT = 900;
const LONGEST_TEXT = 3500;
/** Each excerpt gets this much before any gets more. */
const FIRST_HELPING = 400;

/** Adds their slots in the order of the history, and returns them with the most valuable first. */
export function addExcerpts(sheet: Sheet, history: readonly Entry[], activity: Activity): Excerpt[] {
  const recent = activity.steps().slice(-RECENT_STEPS).reverse();
  const written = (step: Step) => (hasSucceeded(step) ? (editOf(step.action)?.text.trim() ?? "") : "");
  // What was only looked at can be looked at again, unless the agent was in the middle of it.
  const isOutput = (step: Step, age: number) =>
    !written(step) && (step.action.kind === "command" || (age < 3 && /^(?:read|search|other)$/.test(step.action.kind)));
  const reports = activity.reports().map(({ step }) => step);
  const kinds: [SectionName, Step[], number][] = [
    [
      "activity",
      recent
        .slice(0, 5 * MOST_OUTPUTS)
        .filter(isOutput)
        .slice(0, MOST_OUTPUTS),
      LONGEST_OUTPUT,
    ],
    ["activity", recent.filter(written).slice(0, MOST_EDITS), LONGEST_OUTPUT],
    ["source", sourceSteps(history, activity.steps()), LONGEST_TEXT],
    ["report", reports.slice(-MOST_REPORTS).reverse(), LONGEST_TEXT],
  ];
  const chosen = new Map<Step, { section: SectionName; rank: number; longest: number }>();
  for (const [section, steps, longest] of kinds) {
    for (const [rank, step] of steps.entries())
      chosen.set(step, { section, rank, longest: rank ? longest : Math.max(longest, 2 * LONGEST_OUTPUT) });
  }
  return [...chosen]
    .sort(([a], [b]) => lineOf(a) - lineOf(b))
    .map(([step, { section, rank, longest }]) => {
      const edit = written(step);
      const action = actionOf(step, 160).join(" ");
      const label = edit ? `New text, line ${step.line}, ${action}` : `Output, line ${lineOf(step)}, ${action}`;
      const text = maskSecrets(edit || readableOutput(step)).trim();
      return { slot: sheet.add(section), label, text, longest, shown: 0, rank };
    })
    .filter(({ text }) => text)
    .reverse()
    .sort((a, b) => a.rank - b.rank);
}

export function putExcerpts(sheet: Sheet, excerpts: readonly Excerpt[]): void {
  for (const helping of [FIRST_HELPING, 3 * FIRST_HELPING, LONGEST_TEXT]) {
    for (const excerpt of excerpts) {
      const { slot, label, text, longest, shown } = excerpt;
      const length = Math.min(helping, longest, text.length);
      if (length > shown && sheet.put(slot, bullet(label, clip(text, length)))) excerpt.shown = length;
    }
  }
}
