import type { Usage } from "../cost/usage.ts";
import { argumentText } from "../text/call-text.ts";
import type { JobEnding, ToolReader, ToolResult } from "./tool-use.ts";

export interface ToolCall {
  id: string;
  name: string;
  args: unknown;
}

export interface Message {
  role: "system" | "user" | "assistant" | "tool";
  content: string;
  toolCalls?: ToolCall[];
  toolCallId?: string;
}

/** What a message is, where its role and `typed` do not say. */
export type EntryKind =
  /** In force until the work ends: the body of a skill or of a slash command, or a goal. */
  | "instructions"
  /** What a subagent, a peer or the agent itself handed in as the result of a task. */
  | "report"
  /** News of a background job or of a monitor. */
  | "notification"
  /** A provider's error, stored where the reply would be. */
  | "provider-error"
  /** Written by the agent's program, an editor, a hook or an autopilot. */
  | "client"
  /** The agent writes it afresh after any compaction, so a summary need not mention it. */
  | "resent"
  /** A record or block of a shape that the reader does not know. It is given as its text, or else as JSON. */
  | "unknown";

export interface Attachment {
  kind: "image" | "document";
  /** Its file name or title, where the session records one. */
  name?: string;
  mediaType?: string;
  /** Its size, where the session holds its bytes. */
  bytes?: number;
  /** Its bytes in base 64. */
  data?: string;
  /** Its path or address, where the session only refers to it. */
  location?: string;
}

/** A message of a session, with what its reader knows about it. One reply is one entry, as is each tool result. */
export interface Entry extends Message {
  /** The same on every read of the session. An agent's copy of a message has the original's id. */
  id: string;
  /** Where it is stored, counted from 1. */
  line: number;
  /** The id of the session that stores it, if that is the source of a continued session. */
  session?: string;
  time?: number;
  /** Uncalibrated size, with the parts that `content` lacks, such as images. */
  tokens: number;
  /** The person's own words, with injected text removed. On a tool result: a refusal's reason, or answers. */
  typed?: string;
  /** The parts of `typed` that the agent's own record marks as pasted. Each is a substring of it. */
  pastes?: string[];
  kind?: EntryKind;
  /** What `kind` is about: the skill, command, subagent or job, or the type of an unknown record. */
  name?: string;
  /** The text that `kind` is about, where that is not `content`: a part of it, or what was sent beside it. */
  body?: string;
  /** On instructions: the agent puts them back after its own compaction. */
  isRestored?: boolean;
  attachments?: Attachment[];
  /** The part of `tokens` that is reasoning. */
  thinkingTokens?: number;
  /** The question that `typed` answers, where the session records one. */
  question?: string;
  /** A plan that the person approved with this message. */
  approvedPlan?: string;
  isError?: boolean;
  /** On a result: the exit status, where the agent stores it apart from the text. */
  exitCode?: number;
  /** On a result: what its record's own fields say of how the call ended. This outranks the text. */
  outcome?: Partial<ToolResult>;
  /** The jobs whose end it reports, or the command that the person ran. */
  endings?: JobEnding[];
  /** On a call or a result: what tells what the call does and how it ended. */
  tools?: ToolReader;
  /** Written by a compaction, ours or the agent's. */
  isSummary?: boolean;
  /** On a summary: its compaction was undone. */
  isUndone?: boolean;
  /** Instructions and tools that every fold keeps. */
  isPrefix?: boolean;
  /** Stored or sent as one with the entry before it, so no tail may start here. */
  joinsPrevious?: boolean;
  /** On a real reply: the size of its prompt as the agent recorded it, cached input included. */
  promptTokens?: number;
  usage?: Usage;
}

export type EntryPlace = Pick<Entry, "id" | "line" | "time">;

export const CHARS_PER_TOKEN = 3.5;
export const IMAGE_TOKENS = 1400;

export const tokensIn = (text: string): number => Math.ceil(text.length / CHARS_PER_TOKEN);

function messageTokens({ content, toolCalls = [] }: Message): number {
  return toolCalls.reduce((sum, call) => sum + tokensIn(call.name) + tokensIn(argumentText(call)), tokensIn(content));
}

export function makeEntry(fields: Omit<Entry, "tokens">, hiddenTokens = 0): Entry {
  return { ...fields, tokens: messageTokens(fields) + hiddenTokens };
}

export const sumTokens = (entries: readonly Entry[]): number => entries.reduce((sum, entry) => sum + entry.tokens, 0);

/** Whether the entry starts a turn. */
export const isPrompt = (entry: Entry): boolean => entry.role === "user" && entry.typed !== undefined;

/** What only an original's record tells of a message, and which a copy of it therefore takes over. */
export function describeOriginal(original: Entry): Partial<Entry> {
  const { typed, pastes, question, approvedPlan, kind, name, body, isRestored, outcome, endings } = original;
  return { typed, pastes, question, approvedPlan, kind, name, body, isRestored, outcome, endings };
}
