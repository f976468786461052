// The open items of the agent's task list, which tools either rewrite whole or change one task at a time.
import { isObject, type Json, object, objects, text, tryParse } from "../json.ts";
import { quoteLine } from "../summary/quote.ts";
import { type Call, hasFailed, literalsIn, scriptOf } from "./calls.ts";
import type { Fact, Source } from "./fact.ts";
import { makeFact, sourceOf } from "./make.ts";

interface Task {
  title: string;
  status: string;
  source?: Source;
}

const CLOSED = /^(?:complete|done|cancel|closed|deleted|skipped|finished|resolved)/i;

const titleOf = (item: Json): string =>
  text(item.content ?? item.step ?? item.subject ?? item.title ?? item.text ?? item.task ?? item.description);
const readStatus = (item: Json): string => (item.done === true || item.completed === true ? "done" : text(item.status));
const idOf = (value: unknown): string => (typeof value === "number" ? String(value) : text(value));

export function taskFacts(calls: Call[], carried: Fact[]): Fact[] {
  const tasks = new Map<string, Task>(
    carried.map(({ id, text, state = "", source }) => [id, { title: text, status: state, source }]),
  );
  let created = 0;
  for (const call of calls) {
    const list = listIn(call);
    const single = !list && /task|todo/i.test(call.name) && /create|add|update|complete|delete/i.exec(call.name)?.[0];
    if ((!list && !single) || hasFailed(call)) continue;
    const args = object(call.args);
    const source = sourceOf(call.entry, call.turn);
    const put = (id: string, item: Json, status = readStatus(item)) => {
      const old = tasks.get(id);
      tasks.set(id, { title: titleOf(item) || (old?.title ?? ""), status: status || (old?.status ?? ""), source });
    };
    if (list) {
      if (args.merge !== true) tasks.clear();
      for (const [index, item] of list.entries())
        put(args.merge === true || item.id ? idOf(item.id) : `#${index}`, item);
    } else if (/create|add/i.test(single || "")) {
      created++;
      const named = /(?:#|\btask |"id": ?"?)(\w*\d\w*)/i.exec(call.result?.content.slice(0, 200) ?? "")?.[1];
      put(idOf(args.id) || (named ?? String(created)), args);
    } else {
      // A new description does not rename the task.
      const status = /update/i.test(single || "") ? readStatus(args) : "done";
      put(idOf(args.taskId ?? args.task_id ?? args.id), { title: args.subject ?? args.title }, status);
    }
  }
  return [...tasks.values()]
    .filter(({ title, status }) => title.trim() && !CLOSED.test(status))
    .map(({ title, status, source }) =>
      makeFact("task", quoteLine(title, 500), {
        state: /progress|active/i.test(status) ? "in progress" : undefined,
        source,
      }),
    );
}

/** The whole list, if the call sets one. */
function listIn(call: Call): Json[] | undefined {
  if (/todo|plan|task/i.test(call.name) && isObject(call.args)) {
    const given = call.args.todos ?? call.args.plan ?? call.args.todoList ?? call.args.items ?? call.args.tasks;
    const items = typeof given === "string" ? tryParse(given) : given;
    const isList =
      Array.isArray(items) && (/todo/i.test(call.name) || objects(items).every((item) => readStatus(item)));
    return isList ? objects(items) : undefined;
  }
  const script = scriptOf(call);
  const at = script.lastIndexOf("tools.update_plan(");
  if (at < 0) return undefined;
  const literals = literalsIn(script, "step|status");
  const valuesOf = (name: string) => literals.filter(([key]) => key === name).map(([, value]) => value);
  const statuses = valuesOf("status");
  return valuesOf("step").map((step, index) => ({ step, status: statuses[index] }));
}
