// Copilot CLI's events, and the messages that they stand for.
import { count, instant, type Json, object, objects, text } from "../../core/json.ts";
import { type Entry, type EntryPlace, IMAGE_TOKENS, makeEntry, tokensIn } from "../../core/session/message.ts";
import { withoutBlocks, withoutPastedSummary } from "../../core/session/wrapper.ts";

export const TESTED_VERSION = "1.0.102";
export const FORMAT_VERSION = 1;

export const PROMPT = "user.message";
export const REPLY = "assistant.message";
export const RESULT = "tool.execution_complete";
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

export const isOfContext = ({ type }: CopilotEvent): boolean => OF_CONTEXT.has(type);

/** A compaction sends the instructions of these skills again. */
export const invokesSkill = ({ type }: CopilotEvent): boolean => type.startsWith("skill.invoked");

export const isSubagents = ({ agentId, data }: Json): boolean => !!(agentId || object(data).parentToolCallId);

export function toEvent(record: Json, line: number): CopilotEvent {
  const { toolTelemetry: _, ...data } = object(record.data);
  const id = text(record.foldcheckCopyOf) || text(record.id);
  return { id, line, time: instant(record.timestamp), type: text(record.type), data };
}

const imageTokens = (attached: unknown): number =>
  IMAGE_TOKENS * objects(attached).filter(({ mimeType }) => text(mimeType).startsWith("image/")).length;

/** `content` is what the person saw, and `transformedContent` what was sent. Skills, agents and timers name a `source`. */
function promptEntry(place: EntryPlace, data: Json): Entry {
  const isTyped = (data.source ?? "user") === "user" && !data.isAutopilotContinuation;
  const content = withoutBlocks(text(data.transformedContent), ["current_datetime"]).trim() || text(data.content);
  const typed = isTyped ? withoutPastedSummary(text(data.content).trim()) : undefined;
  return makeEntry({ ...place, role: "user", content, typed }, imageTokens(data.attachments));
}

function replyEntry(place: EntryPlace, data: Json): Entry {
  const toolCalls = objects(data.toolRequests).map((call) => ({
    id: text(call.toolCallId),
    name: text(call.name),
    args: call.arguments,
  }));
  const joinsPrevious = count(data.chunkIndex) > 0;
  return makeEntry(
    { ...place, role: "assistant", content: text(data.content), toolCalls, joinsPrevious },
    tokensIn(text(data.reasoningText)),
  );
}

function resultEntry(place: EntryPlace, data: Json): Entry {
  const result = object(data.result);
  const content = text(result.content) || text(object(data.error).message);
  // A command that the person ran with `!` answers no call of the model's.
  if (data.isUserRequested) return makeEntry({ ...place, role: "user", content });
  const status = object(data.shellExecution).exitCode;
  const exitCode = typeof status === "number" ? status : undefined;
  const isError = data.success === false || !!exitCode;
  return makeEntry(
    { ...place, role: "tool", content, toolCallId: text(data.toolCallId), isError, exitCode },
    imageTokens(result.binaryResultsForLlm),
  );
}

/** The message that an event adds to the context, if it adds one. */
export function entryOf({ type, data, ...place }: CopilotEvent): Entry | undefined {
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
    case "skill.invoked":
      return makeEntry({ ...place, role: "user", content: text(data.content) });
    default:
      return undefined;
  }
}

/** Names an event that holds conversation in a form that we cannot read. */
export function strangeShape({ type, data }: CopilotEvent): string | undefined {
  const lacking = (field: string) =>
    typeof data[field] === "string" ? undefined : `a "${type}" event with no "${field}"`;
  if (type === PROMPT || type === REPLY) return lacking("content");
  if (type === RESULT) return lacking("toolCallId");
  return type === COMPACTED && data.success ? lacking("summaryContent") : undefined;
}
