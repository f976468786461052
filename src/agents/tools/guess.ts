// Tells what an unknown tool does from its name and arguments: one of a plain log, an extension or an MCP server.

import { type Json, objects, text } from "../../core/json.ts";
import type { ToolAction } from "../../core/session/tool-use.ts";
import { HANDS_IN } from "../hand-in.ts";
import {
  argumentsOf,
  changeAction,
  commandAction,
  idText,
  mergedEdit,
  patchAction,
  planAction,
  questionAction,
  readAction,
  searchAction,
  subagentAction,
  taskAction,
  taskListAction,
  taskStatus,
  taskTitle,
} from "./actions.ts";

const SHELL = /bash|shell|exec|command|terminal|^(?:sh|run|cmd)/i;
const EDIT = /edit|write|replace|patch|create|insert|append|save|delete|remove|update|modify|move|rename/i;

export function guessAction({ name, args: given }: { name: string; args: unknown }): ToolAction {
  const args = argumentsOf(given);
  const bare = Object.keys(args).length ? "" : text(given);
  const path = text(
    args.file_path ??
      args.filePath ??
      args.path ??
      args.notebook_path ??
      args.target_file ??
      args.filename ??
      args.file,
  );
  const patch = text(args.input ?? args.patchText ?? args.patch ?? args.diff) || bare;
  const command = args.command ?? args.cmd ?? bare;
  const query = text(args.pattern ?? args.query);

  if (HANDS_IN.test(name)) return { kind: "other" };
  const change = args.command === "view" ? undefined : guessChange(name, args, path);
  if (change) return change;
  if (patch && (/patch|diff/i.test(name) || patch.startsWith("*** Begin Patch"))) return patchAction(patch);
  if (SHELL.test(name) && command) return commandAction(command, args.workdir ?? args.directory ?? args.cwd);
  const tasks = /todo|plan|task/i.test(name) ? guessTasks(name, args) : undefined;
  if (tasks) return tasks;
  if (/plan/i.test(name) && text(args.plan)) return planAction(args.plan);
  if (/ask|question/i.test(name) && args.questions) return questionAction(args.questions);
  if (/task|agent/i.test(name)) return subagentAction(args.description, args.prompt ?? args.task ?? args.message);
  if (query) return searchAction(query);
  if (text(args.url)) return readAction(args.url);
  if (path && /read|view|open|cat|get|edit/i.test(name)) return readAction(path);
  return { kind: "other", subject: path || text(args.description) || undefined };
}

function guessChange(name: string, args: Json, path: string): ToolAction | undefined {
  if (!EDIT.test(name) || /dir|folder/i.test(name)) return undefined;
  if (path) {
    const edit = mergedEdit(args);
    const after = edit.new_string ?? edit.newString ?? edit.newText ?? edit.new_str ?? edit.content;
    const before = edit.old_string ?? edit.oldString ?? edit.oldText ?? edit.old_str;
    return changeAction(path, after, before, /delete|remove/i.test(name) ? "deleted" : "edited");
  }
  if (!args.destination || !/move|rename/i.test(name)) return undefined;
  return {
    kind: "change",
    changes: [
      { path: text(args.source), kind: "deleted" },
      { path: text(args.destination), kind: "created" },
    ],
  };
}

function guessTasks(name: string, args: Json): ToolAction | undefined {
  const items = args.todos ?? args.plan ?? args.todoList ?? args.items ?? args.tasks;
  const list = taskListAction(items, args.merge !== true);
  if (list.kind === "tasks" && (/todo/i.test(name) || objects(items).every(taskStatus))) return list;
  if (!/task|todo/i.test(name)) return undefined;
  const id = idText(args.taskId ?? args.task_id ?? args.id);
  if (/create|add/i.test(name))
    return taskAction({ id: id || undefined, title: taskTitle(args), status: taskStatus(args) });
  if (/update/i.test(name))
    return taskAction({ id, title: text(args.subject ?? args.title), status: taskStatus(args) });
  return /complete|delete/i.test(name) ? taskAction({ id, status: "closed" }) : undefined;
}
