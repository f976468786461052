// The part of Pi's extension interface that the companion uses.
import type { Json } from "../../core/json.ts";

export interface PiModel {
  provider: string;
  id: string;
  contextWindow: number;
}

interface Reply {
  content: unknown;
  stopReason: string;
  errorMessage?: string;
  usage: Json;
}

export interface Context {
  model: PiModel | undefined;
  hasUI: boolean;
  ui: { notify(message: string, level: "info" | "warning"): void };
  isIdle(): boolean;
  modelRegistry: {
    streamSimple(model: PiModel, context: Json, options: Json): { result(): Promise<Reply> };
  };
  sessionManager: {
    getSessionFile(): string | undefined;
    getHeader(): Json;
    getEntries(): Json[];
    getLeafId(): string | null;
    /** Present since Pi builds each request from the session's entries. */
    buildSessionProjection?(): unknown;
    appendCompaction?(summary: string, firstKept: string | null, before: number, details: Json, fromHook: true): void;
  };
}

export interface BeforeCompact {
  preparation: { firstKeptEntryId: string; tokensBefore: number };
  branchEntries: { id: string }[];
  customInstructions?: string;
  reason: "manual" | "threshold" | "overflow";
  signal: AbortSignal;
}

/** `undefined` lets Pi write the summary. */
export type CompactAnswer = { cancel: true } | { compaction: Json } | undefined;

export interface Tool {
  name: string;
  label: string;
  description: string;
  parameters: Json;
  execute(id: string, args: Json, signal: unknown, onUpdate: unknown, context: Context): Promise<Json>;
}

interface Command {
  description: string;
  handler(args: string, context: Context): Promise<void>;
}

export interface Pi {
  on<Event>(name: string, handler: (event: Event, context: Context) => Promise<unknown>): void;
  events: { on(channel: string, handler: (data: Json) => void): void; emit(channel: string, data: Json): void };
  getAllTools(): { name: string }[];
  registerCommand(name: string, command: Command): void;
  registerTool(tool: Tool): void;
}
