// Changed files and open tasks as facts, with those that an earlier summary carried.
import { type Activity, readActivity } from "../activity/activity.ts";
import { oncePer } from "../memo.ts";
import { neutralise, quoteLine } from "../record/quote.ts";
import { carriedBy } from "./carried.ts";
import type { Fact, FoldedHistory } from "./fact.ts";
import { makeFact, sourceOf } from "./make.ts";

/** What the tools did, on top of the files and tasks that an earlier summary carried. */
export const activityOf = oncePer((material: FoldedHistory): Activity => {
  const { facts, turns } = carriedBy(material);
  return readActivity(material.history, {
    turns,
    files: facts
      .filter(({ kind }) => kind === "file")
      .map(({ text, state }) => ({ path: text, kind: state ? "deleted" : "edited" })),
    tasks: facts
      .filter(({ kind }) => kind === "task")
      .map(({ id, text, state }) => ({ id, title: text, status: state ? "in progress" : "pending" })),
  });
});

/** In the order of their last change. Scratch files are no part of the work. */
export function fileFacts(activity: Activity, carried: Fact[]): Fact[] {
  const sources = new Map(carried.map(({ text, source }) => [text, source]));
  return activity
    .files()
    .filter(({ isScratch }) => !isScratch)
    .map(({ path, kind, step }) =>
      makeFact("file", neutralise(path.trim()), {
        state: kind === "deleted" ? "deleted" : undefined,
        source: step ? sourceOf(step.entry, step.turn) : sources.get(path),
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
