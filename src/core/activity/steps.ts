// Pairs each tool call with its result, and joins a slow command or a subagent with the calls that polled it.
import { type Entry, isPrompt, type ToolCall } from "../session/message.ts";
import type { ToolAction, ToolResult } from "../session/tool-use.ts";

export interface StepResult extends ToolResult {
  /** The message that holds it; for a polled job, the last one. */
  entry: Entry;
}

/** One tool call, and what came of it. */
export interface Step {
  call: ToolCall;
  action: ToolAction;
  /** The reply that made the call. */
  entry: Entry;
  line: number;
  /** Counted from 1. */
  turn: number;
  /** Absent if the call was never answered. */
  result?: StepResult;
}

export const hasSucceeded = ({ result }: Step): boolean => result?.status === "succeeded";
export const wasRefused = ({ result }: Step): boolean => result?.status === "refused";
export const hasFailed = ({ result }: Step): boolean => result?.status === "failed";

/** The command line that a step runs, or "". */
export const commandOf = ({ action }: Step): string => (action.kind === "command" ? action.command : "");

/** The steps in order. A poll of a job that an earlier step started is no step of its own. */
export function readSteps(history: readonly Entry[], turnsBefore = 0): Step[] {
  return joinPolls(pairCalls(history, turnsBefore));
}

function pairCalls(history: readonly Entry[], turnsBefore: number): Step[] {
  const steps: Step[] = [];
  const waiting = new Map<string, Step>();
  let turn = turnsBefore;
  let unanswered = 0;
  for (const entry of history) {
    if (isPrompt(entry)) turn++;
    if (entry.role === "tool") {
      // A plain log may have no ids. Its results then come in the order of the calls.
      const step = entry.toolCallId ? waiting.get(entry.toolCallId) : steps[unanswered++];
      if (step) step.result = resultOf(entry, step.action);
    } else if (entry.toolCalls?.length) {
      unanswered = steps.length;
      for (const call of entry.toolCalls) {
        const action = entry.tools?.action(call) ?? { kind: "other" };
        const step: Step = { call, action, entry, line: entry.line, turn: Math.max(1, turn), result: undefined };
        steps.push(step);
        waiting.set(call.id, step);
      }
    }
  }
  return steps;
}

function resultOf(entry: Entry, action: ToolAction, handle?: string): StepResult {
  // The person's words on an error are their reason for refusing the call.
  if (entry.typed && entry.isError) return { status: "refused", output: "", entry };
  const result = entry.tools?.result(entry, action, handle);
  const { status, exitCode, output } = result ?? {
    status: entry.isError ? "failed" : "succeeded",
    output: entry.content,
  };
  return { status, exitCode, handle: result?.handle, output, entry };
}

function joinPolls(steps: Step[]): Step[] {
  const jobs = new Map<string, Step>();
  return steps.filter((step) => {
    const { action, result } = step;
    if (action.kind !== "poll") {
      if (result?.status === "running" && result.handle) jobs.set(result.handle, step);
      return true;
    }
    for (const handle of action.handles) {
      const job = jobs.get(handle);
      if (!result || job?.result?.status !== "running") continue;
      const polled = resultOf(result.entry, action, handle);
      // To refuse a poll does not stop the job.
      if (polled.status !== "refused") job.result = { ...polled, output: job.result.output + polled.output };
    }
    return !action.handles.some((handle) => jobs.has(handle));
  });
}
