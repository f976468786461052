// The part of Claude Code's interface for mods that the companion uses.
import type { ModMessage } from "./requests.ts";

interface Usage {
  context: { window: number; breakdown?: { totalTokens: number; autoCompactThreshold?: number } };
  promptCache?: { isWarm: boolean };
}

export interface Engine {
  plugin: { root: string };
  ui: { log(text: string, options?: { to: "debug" }): void; invalidate(event: "tool.describe"): void };
  env: { get(name: string): Promise<string | undefined>; set(name: string, value?: string): Promise<unknown> };
  fs: { exists(path: string): Promise<boolean>; read(path: string): Promise<string> };
  clock: {
    after(milliseconds: number, work: () => void): unknown;
    every(milliseconds: number, work: () => void): unknown;
  };
  command: {
    run(input: { command: string }): Promise<unknown>;
    register(command: { name: string; description: string; argumentHint: string; immediate: true }): Promise<unknown>;
  };
  session: {
    root(): Promise<string>;
    info(): Promise<{ transcriptPath: string }>;
    usage(options?: { breakdown: "summary" }): Promise<Usage>;
  };
  process: {
    hookEnv(): Promise<Record<string, string>>;
    spawn(request: {
      argv: string[];
      env: Record<string, string>;
      input: string;
    }): AsyncIterable<{ stream: "stdout" | "stderr"; text: string }>;
  };
}

export interface CompactEvent {
  /** What follows `/compact`. */
  instructions?: string;
  trigger: "manual" | "auto" | "plugin" | "precompute";
  /** Set for a subagent's conversation. */
  agentId?: string;
  messages: ModMessage[];
}

export type Compacted = { messages: ModMessage[]; skip?: undefined } | { skip: string; messages?: undefined };

/** All fields but `decision` name a rule, a hook or a policy that made the decision. */
export interface Permission {
  decision: "allow" | "ask" | "deny";
  rule?: string;
  hook?: string;
  plugin?: string;
  setting?: string;
  ceiling?: string;
}

interface Events {
  "session.start": [{ isInteractive: boolean }, unknown];
  "session.end": [{ reason: string }, unknown];
  "session.compact": [CompactEvent, Compacted];
  "command.run": [{ command: string; args: string }, unknown];
  /** `turnId` is set for a prompt that is typed during a turn. */
  "prompt.submit": [{ turnId?: string }, unknown];
  "tool.call": [{ agentId?: string }, unknown];
  "tool.check": [{ tool: string }, Permission];
  "tool.describe": [{ tool: string }, { description: string; isDeferred?: boolean; breakPromptCache?: boolean }];
  "turn.start": [{ turnId: string; agentId?: string }, unknown];
  "turn.complete": [{ turnId: string; agentId?: string }, unknown];
}

export interface Next<Name extends keyof Events> {
  (event: Events[Name][0]): Promise<Events[Name][1]>;
  signal: AbortSignal;
}

type Hook<Name extends keyof Events> = (
  $: Engine,
  event: Events[Name][0],
  next: Next<Name>,
) => Promise<Events[Name][1]>;

export interface On {
  <Name extends keyof Events>(name: Name, hook: Hook<Name>): void;
  /** The hook hears only the events whose fields match. */
  <Name extends keyof Events>(name: Name, matcher: Record<string, string | RegExp>, hook: Hook<Name>): void;
}
