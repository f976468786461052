// Builds actions from arguments in the shapes that several agents share.
import { type Json, object, objects, strings, text, tryParse } from "../../core/json.ts";
import type { FileChange, TaskChange, ToolAction } from "../../core/session/tool-use.ts";
import { readPatch } from "./patches.ts";

const APPLIES_PATCH = /apply_?patch|git apply|\bpatch -p/;
const CLOSED = /^(?:complete|done|cancel|closed|deleted|skipped|finished|resolved)/i;

export const idText = (value: unknown): string => (typeof value === "number" ? String(value) : text(value));

export const readAction = (...paths: unknown[]): ToolAction => ({ kind: "read", paths: strings(paths.flat()) });

export const searchAction = (query: unknown): ToolAction => ({ kind: "search", query: text(query) });

export const pollAction = (...handles: unknown[]): ToolAction => ({
  kind: "poll",
  handles: handles.flat().map(idText),
});

export const stopAction = (handle: unknown): ToolAction => ({ kind: "poll", handles: [idText(handle)], stops: true });

export const planAction = (plan: unknown): ToolAction => ({ kind: "plan", text: text(plan) });

export const questionAction = (questions: unknown): ToolAction => ({
  kind: "question",
  questions: objects(questions).map(({ question }) => text(question)),
});

export const subagentAction = (title: unknown, prompt: unknown): ToolAction => ({
  kind: "subagent",
  title: text(title),
  prompt: text(prompt),
});

/** A change to one file, in which `after` takes the place of `before`. */
export function changeAction(
  path: unknown,
  after: unknown,
  before?: unknown,
  kind: FileChange["kind"] = "edited",
): ToolAction {
  return {
    kind: "change",
    changes: text(path) ? [{ path: text(path), kind }] : [],
    hunks: [{ path: text(path), before: text(before), after: text(after) }],
  };
}

export const patchAction = (patch: unknown): ToolAction => ({ kind: "change", ...readPatch(text(patch)) });

/** `given` is a command line, or a program with its arguments. */
export function commandAction(given: unknown, folder?: unknown): ToolAction & { kind: "command" } {
  const command = Array.isArray(given) ? commandLine(strings(given)) : text(given);
  const patch = APPLIES_PATCH.test(command.slice(0, 300) + command.slice(-300)) ? readPatch(command) : undefined;
  return {
    kind: "command",
    command,
    folder: text(folder) || undefined,
    patch: patch?.changes.length ? patch : undefined,
  };
}

function commandLine(words: string[]): string {
  if (/^-(?:l?c|Command)$/i.test(words.at(-2) ?? "") && /sh(?:ell)?(?:\.exe)?$/.test(words[0] ?? "")) {
    return words.at(-1) ?? "";
  }
  return words.map((word) => (/[\s<>|;&]/.test(word) ? `'${word}'` : word)).join(" ");
}

export function taskStatus({ status, done, completed }: Json): TaskChange["status"] {
  if (done === true || completed === true || CLOSED.test(text(status))) return "closed";
  if (!text(status)) return undefined;
  return /progress|active/i.test(text(status)) ? "in progress" : "pending";
}

export const taskTitle = (item: Json): string =>
  text(item.content ?? item.step ?? item.subject ?? item.title ?? item.text ?? item.task ?? item.description);

/** A whole task list, which some models send as a JSON string. */
export function taskListAction(given: unknown, replaces = true): ToolAction {
  const items = typeof given === "string" ? tryParse(given) : given;
  if (!Array.isArray(items)) return { kind: "other" };
  const tasks = objects(items).map((item, index) => ({
    id: idText(item.id) || `#${index}`,
    title: taskTitle(item),
    status: taskStatus(item),
  }));
  return { kind: "tasks", replaces, tasks };
}

export const taskAction = (task: TaskChange): ToolAction => ({ kind: "tasks", replaces: false, tasks: [task] });

/** A call's list of edits as one edit, or its own arguments if it has no list. */
export function mergedEdit(args: Json): Json {
  const edits = objects(args.edits);
  const joined = (field: string) => [field, edits.map((edit) => text(edit[field])).join("\n")];
  return edits[0] ? Object.fromEntries(Object.keys(edits[0]).map(joined)) : args;
}

/** The arguments as an object, also where they were left encoded. */
export const argumentsOf = (args: unknown): Json =>
  object(typeof args === "string" && args.startsWith("{") ? tryParse(args) : args);
