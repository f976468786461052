// Changed files and open tasks as facts, with those that an earlier summary carried.
import type { Activity, EarlierActivity } from "../activity/activity.ts";
import { neutralise, quoteLine } from "../record/quote.ts";
import type { Fact } from "./fact.ts";
import { makeFact, sourceOf } from "./make.ts";

export function earlierActivity(carried: Fact[], turns: number): EarlierActivity {
  return {
    turns,
    files: carried
      .filter(({ kind }) => kind === "file")
      .map(({ text, state }) => ({ path: text, kind: state ? "deleted" : "edited" })),
    tasks: carried
      .filter(({ kind }) => kind === "task")
      .map(({ id, text, state }) => ({ id, title: text, status: state ? "in progress" : "pending" })),
  };
}

/** In the order of their last change. */
export function fileFacts(activity: Activity, carried: Fact[]): Fact[] {
  const sources = new Map(carried.map(({ text, source }) => [text, source]));
  return activity.files().map(({ path, kind, step, isScratch }) =>
    makeFact("file", neutralise(path.trim()), {
      state: kind === "deleted" ? "deleted" : undefined,
      source: step ? sourceOf(step.entry, step.turn) : sources.get(path),
      mustKeep: !isScratch,
    }),
  );
}

export function taskFacts(activity: Activity, carried: Fact[]): Fact[] {
  const sources = new Map(carried.map(({ id, source }) => [id, source]));
  return activity.openTasks().map(({ id, title, status, step }) =>
    makeFact("task", quoteLine(title, 500), {
      state: status === "in progress" ? status : undefined,
      source: step ? sourceOf(step.entry, step.turn) : sources.get(id),
    }),
  );
}
