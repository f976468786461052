// The open items of the agent's task list, which tools either rewrite whole or change one task at a time.
import type { TaskChange } from "../session/tool-use.ts";
import { hasFailed, type Step, wasRefused } from "./steps.ts";

export interface Task extends Required<TaskChange> {
  /** Its last update. Absent if that came before the history. */
  step?: Step;
}

/** `earlier` are those that were open before the history starts. */
export function openTasks(steps: readonly Step[], earlier: readonly Task[] = []): Task[] {
  const tasks = new Map(earlier.map((task) => [task.id, task]));
  let created = 0;
  for (const step of steps) {
    const { action, result } = step;
    if (action.kind !== "tasks" || hasFailed(step) || wasRefused(step)) continue;
    if (action.replaces) tasks.clear();
    for (const change of action.tasks) {
      if (change.id === undefined) created++;
      const id = change.id ?? result?.handle ?? String(created);
      const old = tasks.get(id);
      tasks.set(id, {
        id,
        title: change.title || (old?.title ?? ""),
        status: change.status ?? old?.status ?? "pending",
        step,
      });
    }
  }
  return [...tasks.values()].filter(({ title, status }) => title.trim() && status !== "closed");
}
