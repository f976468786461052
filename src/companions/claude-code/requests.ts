// What the mod, which has no Node, asks of its helper process. Each request is one run of the helper.

/** A message as Claude Code shows it to a mod. One with a handle stands for Claude Code's own, whole. */
export interface ModMessage {
  role: "user" | "assistant";
  text: string;
  toolUses: { tool_use_id: string; tool: string; input: unknown }[];
  toolResults?: { tool_use_id: string; text: string; isError: boolean }[];
  /** The uuid of its record. */
  handle?: string;
}

/** The new conversation: each item is a message to build, or the handle of one to keep. */
export type Plan = (ModMessage | string)[];

export interface Replacement {
  plan: Plan;
  /** The deferred tools that the conversation has loaded. */
  tools: string[];
  /** What Claude Code would leave out of the next request, if it is about to send one and wrote no summary itself. */
  reminders: string;
}

export type HelperAnswer = { notice: string } & (
  | ({ outcome: "fold" } & Replacement)
  | { outcome: "keep" | "stand-aside" }
);

/** When the running session can take the waiting job. */
export interface Readiness {
  /** `between-turns` if one more compaction within a turn would make Claude Code end that turn as "thrashing". */
  when: "now" | "between-turns" | "never";
  notice?: string;
}

/** How full Claude Code finds the context when it starts a compaction by itself. */
export interface Pressure {
  tokens: number;
  window: number;
  /** The fill at which it compacts. */
  threshold?: number;
  /** The history was kept, and the request that followed was too long. */
  hasOverflowed: boolean;
}

export interface Compacting {
  /** The project's folder, whose settings apply. */
  root: string;
  /** Of every message in the conversation. */
  handles: string[];
  pressure?: Pressure;
  /** What the person typed after `/compact`. */
  focus?: string;
  /** Claude Code only wants a summary ready for later. */
  isAhead?: boolean;
  /** An earlier summary was refused, so the model is not asked again unless the context is full. */
  wasRefused?: boolean;
  /** Claude Code's summary, and the messages that it would keep. Absent if it was not asked for one. */
  written?: { summary: string; kept: string[] };
}

/** Each is also given the session's file. */
export interface HelperRequests {
  /** Gives the path at which a job for this session appears. `previous` is the session that it replaces. */
  announce(input: { pid?: number; window: number; previous?: string }): string;
  withdraw(input: { pid?: number }): null;
  check(input: object): Readiness;
  take(input: { handles: string[] }): HelperAnswer | null;
  /** Waits until the file shows the job that was taken. */
  settle(input: object): null;
  /** `null` if Claude Code has to write a summary first. */
  judge(input: Compacting): HelperAnswer | null;
  /** Runs `/foldcheck`, and gives the lines to show. */
  command(input: { args: string }): string[];
  /** Queues a fold if a prompt is about to meet a cold cache and the person chose that. Gives a notice if it did. */
  foldIfCold(input: object): string | null;
}

export type HelperInput<Name extends keyof HelperRequests> = Parameters<HelperRequests[Name]>[0];
export type HelperOutput<Name extends keyof HelperRequests> = ReturnType<HelperRequests[Name]>;
