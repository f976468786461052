// In an unattended mode, some agents give their answer as the argument of a tool that ends the task.
import { text } from "../core/json.ts";
import type { Entry, ToolCall } from "../core/session/message.ts";
import { argumentsOf } from "./tools/actions.ts";

export const HANDS_IN = /^(?:task_complete|complete_task|attempt_completion|submit_and_exit)$/;

/** Marks a result as a report, if its call handed one in. */
export function noteHandIn(result: Entry, call: Omit<ToolCall, "id"> | undefined): void {
  if (!call || !HANDS_IN.test(call.name)) return;
  const args = argumentsOf(call.args);
  const body = text(args.summary ?? args.result);
  if (body) Object.assign(result, { kind: "report", name: call.name, body });
}
