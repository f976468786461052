// What a tool call does and how it ended, in terms that hold for every agent.

export interface FileChange {
  path: string;
  /** `created` only where the record shows that the file is new. */
  kind: "created" | "edited" | "deleted";
}

/** `after` takes the place of `before`. Both include the unchanged lines that the call gives. */
export interface Hunk {
  path: string;
  /** Empty if the file is written anew, or the text is inserted. */
  before: string;
  after: string;
}

export interface FileEdit {
  changes: FileChange[];
  hunks?: Hunk[];
}

export interface TaskChange {
  /** Absent for a new task whose id comes with the result. */
  id?: string;
  /** What is absent stays as it was. */
  title?: string;
  status?: "pending" | "in progress" | "closed";
}

export interface TaskUpdate {
  /** Whether these tasks are the whole list from now on. */
  replaces: boolean;
  tasks: TaskChange[];
}

/** Which of a script's commands and polls this is, counted from 0, and how many it has. */
export interface ScriptPlace {
  index: number;
  count: number;
}

export type ToolAction =
  /** Of files or web addresses. */
  | { kind: "read"; paths: string[] }
  | { kind: "search"; query: string }
  | ({ kind: "change" } & FileEdit)
  /** A command can also apply a patch. */
  | { kind: "command"; command: string; folder?: string; patch?: FileEdit; place?: ScriptPlace }
  /** Asks after jobs, or stops them. If it `resumes` a call, its result is the rest of that call's own. */
  | { kind: "poll"; handles: string[]; stops?: boolean; resumes?: boolean; place?: ScriptPlace }
  /** Code that calls other tools. Each of its actions becomes a step. */
  | { kind: "script"; actions: ToolAction[] }
  | ({ kind: "tasks" } & TaskUpdate)
  | { kind: "question"; questions: string[] }
  /** Puts a plan to the person. */
  | { kind: "plan"; text: string }
  | { kind: "subagent"; title: string; prompt: string }
  | { kind: "other"; subject?: string };

/** The action of one step. */
export type SingleAction = Exclude<ToolAction, { kind: "script" }>;

export interface ToolResult {
  /** A refused call never ran, because the person or a rule said no. A stopped one was ended from outside. */
  status: "succeeded" | "failed" | "refused" | "running" | "stopped";
  /** The exit status of a command, where the agent records it. */
  exitCode?: number;
  /** The name by which later calls refer to what this one started: a running command, a subagent or a task. */
  handle?: string;
  /** What the tool printed, without the agent's framing. */
  output: string;
  /** The output is that of a whole script, and cannot be divided among its commands. */
  isShared?: boolean;
}

/** The end of a job or a command, as recorded outside the result of its own call. */
export interface JobEnding extends ToolResult {
  /** Names the command where no `handle` does. */
  command?: string;
}

/** A result as the agent stored it. */
export interface StoredResult {
  content: string;
  isError?: boolean;
  exitCode?: number;
}

/** How one agent's tool calls are read. Nothing is worked out until it is asked for, so the gauge pays nothing. */
export interface ToolReader {
  action(call: { name: string; args: unknown }): ToolAction;
  /** For a poll, `handle` says which of the polled jobs is meant. */
  result(stored: StoredResult, action: ToolAction, handle?: string): ToolResult;
  /** The folder that the session works in. */
  project?: string;
}

/** The edit that a call makes by its own arguments, as against what its shell commands do. */
export const editOf = (action: ToolAction): FileEdit | undefined =>
  action.kind === "change" ? action : action.kind === "command" ? action.patch : undefined;
