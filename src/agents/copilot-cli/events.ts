// Copilot CLI's events, and the messages that they stand for.

import { count, instant, type Json, object, objects, text } from "../../core/json.ts";
import { type Entry, type EntryPlace, makeEntry, tokensIn } from "../../core/session/message.ts";
import { blockText, withoutBlocks, withoutPastedSummary } from "../../core/session/wrapper.ts";
import { type Extras, makeEntryWith, makeUnknownEntry, readAttachment } from "../content.ts";
import { endedResult } from "../tools/reader.ts";

export const TESTED_VERSION = "1.0.102";
export const FORMAT_VERSION = 1;

export const PROMPT = "user.message";
export const REPLY = "assistant.message";
const RESULT = "tool.execution_complete";
export const COMPACTED = "session.compaction_complete";
export const CLEARED = "session.context_cleared";

/** A copy of ours has the id of its original. */
export interface CopilotEvent extends EntryPlace {
  type: string;
  data: Json;
}

/** The events that Copilot CLI builds its context from, and which a fold or an undo therefore has to write again. */
const OF_CONTEXT = new Set([
  PROMPT,
  REPLY,
  RESULT,
  "tool.execution_start",
  "tool.user_requested",
  "tool_search.activated",
  "skill.invoked",
  "skill.invoked_ref",
  "skill.context_delivered",
  "skill.context_delivered_ref",
  "system.notification",
  "session.mode_notice_delivered",
  "abort",
]);

/** The system prompt, progress of a request or a tool, and what hooks and permissions do. */
const UNSENT =
  /^(?:system\.message$|assistant\.(?:reasoning|intent|usage|turn_|\w*delta)|(?:model|hook|permission|subagent)\.|tool\.execution_|session\.(?:info|warning|error|plan_changed|task_complete)$)/;

/** An event of a type that we do not know, which has content as a message does. */
const isUnknownMessage = ({ type, data }: CopilotEvent): boolean =>
  !OF_CONTEXT.has(type) && !UNSENT.test(type) && !!(data.content || data.message || data.text);

export const isOfContext = (event: CopilotEvent): boolean => OF_CONTEXT.has(event.type) || isUnknownMessage(event);

/** A compaction sends the instructions of these skills again. */
export const invokesSkill = ({ type }: CopilotEvent): boolean => type.startsWith("skill.invoked");

export const isSubagents = ({ agentId, data }: Json): boolean => !!(agentId || object(data).parentToolCallId);

export function toEvent(record: Json, line: number): CopilotEvent {
  const { toolTelemetry: _, ...data } = object(record.data);
  const id = text(record.foldcheckCopyOf) || text(record.id);
  return { id, line, time: instant(record.timestamp), type: text(record.type), data };
}

/** A file or a folder is only named to the model. */
function readAttachments(attached: unknown): Extras {
  return { attachments: objects(attached).map(readAttachment) };
}

/** `content` is what the person saw, and `transformedContent` what was sent. Skills, agents and timers name a `source`. */
function promptEntry(place: EntryPlace, data: Json): Entry {
  const isTyped = (data.source ?? "user") === "user" && !data.isAutopilotContinuation;
  const content = withoutBlocks(text(data.transformedContent), ["current_datetime"]).trim() || text(data.content);
  const typed = isTyped ? withoutPastedSummary(text(data.content).trim()) : undefined;
  const name = /^<skill-context name="([^"]*)"/.exec(text(data.content))?.[1];
  const skill = name && !isTyped ? ({ kind: "instructions", name, isRestored: true } as const) : {};
  return makeEntryWith({ ...place, role: "user", content, typed, ...skill }, readAttachments(data.attachments));
}

function notificationEntry(place: EntryPlace, data: Json): Entry {
  const { type, shellId, agentId, exitCode, status, description } = object(data.kind);
  const [content, handle] = [text(data.content), text(shellId ?? agentId)];
  const ended = endedResult("", status === "failed", typeof exitCode === "number" ? exitCode : undefined);
  const endings = handle && /_(?:completed|idle)$/.test(text(type)) ? [{ ...ended, handle }] : undefined;
  const body = blockText(content, "system_notification").trim() || undefined;
  return makeEntry({
    ...place,
    role: "user",
    content,
    kind: "notification",
    name: text(description) || undefined,
    body,
    endings,
  });
}

function replyEntry(place: EntryPlace, data: Json): Entry {
  const toolCalls = objects(data.toolRequests).map((call) => ({
    id: text(call.toolCallId),
    name: text(call.name),
    args: call.arguments,
  }));
  const joinsPrevious = count(data.chunkIndex) > 0;
  return makeEntryWith(
    { ...place, role: "assistant", content: text(data.content), toolCalls, joinsPrevious },
    { thinkingTokens: tokensIn(text(data.reasoningText)) },
  );
}

function resultEntry(place: EntryPlace, data: Json): Entry {
  const result = object(data.result);
  const content = text(result.content) || text(object(data.error).message);
  const status = object(data.shellExecution).exitCode;
  const exitCode = typeof status === "number" ? status : undefined;
  const isError = data.success === false || !!exitCode;
  // A command that the person ran with `!` answers no call of the model's.
  if (data.isUserRequested) return makeEntry({ ...place, role: "user", content, isError, exitCode });
  return makeEntryWith(
    { ...place, role: "tool", content, toolCallId: text(data.toolCallId), isError, exitCode },
    readAttachments(result.binaryResultsForLlm),
  );
}

/** The message that an event adds to the context, if it adds one. */
export function readEntry({ type, data, ...place }: CopilotEvent): Entry | undefined {
  switch (type) {
    case PROMPT:
      return promptEntry(place, data);
    case REPLY:
      return replyEntry(place, data);
    case RESULT:
      return resultEntry(place, data);
    case COMPACTED:
      return makeEntry({ ...place, role: "user", content: text(data.summaryContent), isSummary: true });
    case "system.notification":
      return notificationEntry(place, data);
    case "skill.invoked":
      return makeEntry({
        ...place,
        role: "user",
        content: text(data.content),
        kind: "instructions",
        name: text(data.name),
        isRestored: true,
      });
    default:
      return isUnknownMessage({ type, data, ...place }) ? makeUnknownEntry(place, type, data) : undefined;
  }
}

/** Names an event without which the conversation cannot be replayed. */
export function strangeShape({ type, data }: CopilotEvent): string | undefined {
  const lacking = (field: string) =>
    typeof data[field] === "string" ? undefined : `a "${type}" event with no "${field}"`;
  if (type === PROMPT || type === REPLY) return lacking("content");
  if (type === RESULT) return lacking("toolCallId");
  return type === COMPACTED && data.success ? lacking("summaryContent") : undefined;
}
