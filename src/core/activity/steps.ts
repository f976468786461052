// Pairs each tool call with its result, however that arrives: at once, through a poll, or in a notification.
import { type Entry, isPrompt, type ToolCall } from "../session/message.ts";
import type { JobEnding, SingleAction, ToolAction, ToolResult } from "../session/tool-use.ts";

export interface StepResult extends ToolResult {
  /** The message that records how it ended, or the last news of a job that has not. */
  entry: Entry;
  /** The last message that gave some of its output, if that is another one. */
  outputEntry?: Entry;
}

/** One tool call, or one of the calls that a script makes, and what came of it. */
export interface Step {
  call: ToolCall;
  action: SingleAction;
  /** The reply that made the call. */
  entry: Entry;
  line: number;
  /** Counted from 1. */
  turn: number;
  /** The person ran this command. It has no real call, and `entry` is the message with its output. */
  byUser?: boolean;
  /** Absent if the call was never answered. */
  result?: StepResult;
}

export const hasSucceeded = ({ result }: Step): boolean => result?.status === "succeeded";
export const wasRefused = ({ result }: Step): boolean => result?.status === "refused";
export const hasFailed = ({ result }: Step): boolean => result?.status === "failed";
export const isRunning = ({ result }: Step): boolean => result?.status === "running";

/** The command line that a step runs, or "". */
export const commandOf = ({ action }: Step): string => (action.kind === "command" ? action.command : "");

/** The steps in order. A poll of a job that an earlier step started is no step of its own. */
export function readSteps(history: readonly Entry[], turnsBefore = 0): Step[] {
  const reader = new StepReader();
  let turn = turnsBefore;
  for (const entry of history) {
    if (isPrompt(entry)) turn++;
    reader.read(entry, Math.max(1, turn));
  }
  return reader.steps.filter((step) => !reader.joinedPolls.has(step));
}

/** How far back the start of a job is looked for when no record names it. */
const RECENT_STEPS = 50;

class StepReader {
  readonly steps: Step[] = [];
  readonly joinedPolls = new Set<Step>();
  private readonly byCall = new Map<string, Step[]>();
  private readonly byHandle = new Map<string, Step[]>();
  /** The steps of each of the newest reply's calls, for a plain log whose results have no ids. */
  private unanswered: Step[][] = [];
  /** All that has been stored so far in answer to a call that is being waited for. */
  private readonly answers = new Map<Step, string>();

  read(entry: Entry, turn: number): void {
    if (entry.role === "tool") {
      const steps = entry.toolCallId ? this.byCall.get(entry.toolCallId) : this.unanswered.shift();
      for (const step of steps ?? []) this.answer(step, entry, entry.content);
    } else if (entry.toolCalls?.length) {
      this.unanswered = entry.toolCalls.map((call) => this.addCall(call, entry, turn));
    }
    for (const ending of entry.endings ?? []) this.end(ending, entry, turn);
  }

  private addCall(call: ToolCall, entry: Entry, turn: number): Step[] {
    const actions = flatten(entry.tools?.action(call) ?? { kind: "other" });
    const steps = actions.map((action) => ({ call, action, entry, line: entry.line, turn }));
    this.steps.push(...steps);
    this.byCall.set(call.id, steps);
    return steps;
  }

  private answer(step: Step, entry: Entry, content: string): void {
    const { action } = step;
    step.result = readResult(entry, content, action);
    const { status, handle: started } = step.result;
    // A poll repeats the id that it asked after, which still belongs to the job.
    if (status === "running" && started && !(action.kind === "poll" && action.handles.includes(started))) {
      this.register(started, step);
      this.answers.set(step, content);
    }
    if (action.kind !== "poll") return;
    for (const handle of action.handles) {
      for (const job of this.byHandle.get(handle) ?? this.findStart(handle)) {
        if (job === step) continue;
        this.joinedPolls.add(step);
        if (!action.resumes) update(job, readResult(entry, content, action, handle));
        else if (isRunning(job) && job.result?.handle === handle && !wasRefused(step)) {
          this.answer(job, entry, `${this.answers.get(job)}\n${content}`);
        }
      }
    }
  }

  private register(handle: string, step: Step): void {
    // Ids are used again once their jobs have ended.
    const alike = (this.byHandle.get(handle) ?? []).filter((other) => other.call === step.call && other !== step);
    this.byHandle.set(handle, [...alike, step]);
  }

  /** A script can print a job's id in words of its own. The agent can have learnt the id only from such output. */
  private findStart(handle: string): Step[] {
    if (!/^\w{4,}$/.test(handle)) return [];
    const id = new RegExp(`\\b${handle}\\b`);
    const job = this.steps.slice(-RECENT_STEPS).findLast(({ action, result }) => {
      const isOpen = action.kind === "command" && result?.exitCode === undefined && !result?.isShared;
      return isOpen && id.test(result?.output ?? "");
    });
    if (!job?.result) return [];
    job.result = { ...job.result, status: "running", handle };
    this.register(handle, job);
    return [job];
  }

  private end({ handle = "", command, ...ending }: JobEnding, entry: Entry, turn: number): void {
    const byUser = entry.role !== "tool";
    const isStart = (step: Step) =>
      !byUser &&
      commandOf(step) === command &&
      step.entry.toolCalls?.length &&
      (step.result?.entry === entry || step.result?.exitCode === undefined);
    const job = this.byHandle.get(handle)?.at(-1) ?? this.steps.slice(-RECENT_STEPS).findLast(isStart);
    if (job) {
      // An ending that names its command has all of the output, and a subagent can be resumed and report anew.
      const earlier = command || job.action.kind === "subagent" ? undefined : job.result;
      job.result = join(earlier, { ...ending, handle: job.result?.handle, entry });
    } else if (command) {
      const call = { id: `${entry.id}:command`, name: "shell", args: { command } };
      const [action, result] = [{ kind: "command", command } as const, { ...ending, entry }];
      this.steps.push({ call, action, entry, line: entry.line, turn, byUser, result });
    }
  }
}

const flatten = (action: ToolAction): SingleAction[] =>
  action.kind === "script" ? action.actions.flatMap(flatten) : [action];

function readResult(entry: Entry, content: string, action: ToolAction, handle?: string): StepResult {
  // The person's words on an error are their reason for refusing the call.
  if (entry.typed && entry.isError) return { status: "refused", output: "", entry };
  const { isError, exitCode } = entry;
  const result = entry.tools?.result({ content, isError, exitCode }, action, handle);
  return { ...(result ?? { status: isError ? "failed" : "succeeded", output: content }), ...entry.outcome, entry };
}

/** Adds what a poll found. To refuse a poll does not stop the job, and no poll reopens one that has ended. */
function update(job: Step, polled: StepResult): void {
  const { result } = job;
  if (!result || polled.status === "refused") return;
  const isUnsure = job.action.kind === "command" && result.status === "succeeded" && result.exitCode === undefined;
  if (result.status === "running" || (isUnsure && polled.exitCode !== undefined))
    job.result = join(result, { ...polled, handle: result.handle });
  else if (polled.output && job.action.kind === "command") {
    job.result = { ...result, output: result.output + polled.output, outputEntry: polled.entry };
  }
}

function join(earlier: StepResult | undefined, later: StepResult): StepResult {
  if (!earlier?.output) return later;
  const outputEntry = later.output ? undefined : (earlier.outputEntry ?? earlier.entry);
  return { ...later, output: earlier.output + later.output, outputEntry };
}
