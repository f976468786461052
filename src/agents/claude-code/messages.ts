// Turns Claude Code's `user` and `assistant` records into entries.
import { count, type Json, object, objects, text } from "../../core/json.ts";
import type { Entry, EntryPlace, ToolCall } from "../../core/session/message.ts";
import type { ToolResult } from "../../core/session/tool-use.ts";
import { blockText, withoutBlocks } from "../../core/session/wrapper.ts";
import { findEnvelope, makeEntryWith, readExtras, textOf } from "../content.ts";
import { readNotifications } from "../notifications.ts";
import { readPlanChange } from "./plan-file.ts";
import { isFromPerson, mayBeTheirs, noteReaction, readTyped, relaysAgent } from "./typed.ts";

/** What earlier records say that later ones depend on. */
export interface Earlier {
  calls: Map<string, ToolCall>;
  /** What the person has entered since the last reply, such as a slash command or a `!` command. */
  typed?: string;
}

const SKILL_LEAD = /^Base directory for this skill: (?:.*[\\/])?(.*)/;

/** A user-role message. `fields` are those of its record, or of the queued command that it is. */
export function promptEntry(place: EntryPlace, content: unknown, fields: Json, mayBeTyped: boolean): Entry {
  const [said, extras] = [textOf(content), readExtras(content)];
  const own = mayBeTyped ? readTyped(content, fields) : undefined;
  const shown = mayBeTyped && extras.attachments?.length ? { typed: "" } : undefined;
  // It is not called the person's, but is kept whole as their words are.
  const unsure = mayBeTyped && mayBeTheirs(said, fields) ? { kind: "instructions" as const } : undefined;
  return makeEntryWith(
    { ...place, role: "user", content: said, ...(own ?? shown ?? unsure ?? classify(said)) },
    extras,
  );
}

/** What a message is that the person did not type. */
function classify(said: string): Partial<Entry> {
  const notification = readNotifications(said);
  if (notification) return notification;
  if (relaysAgent(said)) return { kind: "report", name: /\b(?:teammate_id|from)="([^"]+)"/.exec(said)?.[1] };
  return said ? { kind: "client", name: findEnvelope(said) } : {};
}

export function userEntries(record: Json, place: EntryPlace, earlier: Earlier): Entry[] {
  const { content } = object(record.message);
  const results = objects(content).filter((block) => block.type === "tool_result");
  const entries = results.map((block, index) =>
    resultEntry({ ...place, id: index ? `${place.id}:${index}` : place.id }, block, record, earlier),
  );
  const id = results.length ? `${place.id}:text` : place.id;
  const entry = promptEntry({ ...place, id }, content, record, isFromPerson(record) && !record.isCompactSummary);
  if (!entry.tokens) return entries;
  if (results.length) entry.joinsPrevious = true;
  if (record.isCompactSummary)
    return [...entries, { ...place, id, role: "user", content: entry.content, tokens: entry.tokens, isSummary: true }];
  if (text(record.planContent))
    Object.assign(entry, { typed: "", pastes: undefined, approvedPlan: text(record.planContent) });
  else if (entry.typed === undefined) Object.assign(entry, explainByEarlier(entry.content, record, earlier));
  earlier.typed = entry.kind === "instructions" ? undefined : (entry.typed ?? earlier.typed);
  return [...entries, entry];
}

/** The body of a skill or of a command, and the output of a `!` command, follow the record that asked for them. */
function explainByEarlier(said: string, record: Json, { calls, typed = "" }: Earlier): Partial<Entry> {
  if (typed.startsWith("! ") && /^<bash-std(?:out|err)>/.test(said)) {
    const output = textOf([blockText(said, "bash-stdout"), blockText(said, "bash-stderr")]);
    return { endings: [{ command: typed.slice(2), status: "succeeded", output }] };
  }
  const skill = text(object(calls.get(text(record.sourceToolUseID))?.args).skill) || SKILL_LEAD.exec(said)?.[1];
  const isBody = record.isMeta && !findEnvelope(said) && !/^(?:\[Image|Caveat:|Stop hook)/.test(said) && !record.origin;
  const name = skill || (isBody ? /^\/(\S+)/.exec(typed)?.[1] : undefined);
  if (name) return { kind: "instructions", name, isRestored: true, body: undefined, endings: undefined };
  // After a fold in mid-turn, our mod repeats Claude Code's announcements in one message.
  const isAnnounced = !record.isMeta && findEnvelope(said) && !withoutBlocks(said, ["system-reminder"]).trim();
  return isAnnounced && said.split("<system-reminder>").length > 2 ? { kind: "resent" } : {};
}

function resultEntry(place: EntryPlace, block: Json, record: Json, { calls }: Earlier): Entry {
  const toolCallId = text(block.tool_use_id);
  const fields = { content: textOf(block.content), toolCallId, isError: block.is_error === true };
  const entry = makeEntryWith(
    { ...place, role: "tool", ...fields, outcome: readOutcome(record) },
    readExtras(block.content),
  );
  noteReaction(entry, calls.get(toolCallId), record.toolUseResult);
  return Object.assign(entry, readPlanChange(object(record.toolUseResult)));
}

function readOutcome({ toolUseResult, toolDenialKind }: Json): Partial<ToolResult> | undefined {
  const { backgroundTaskId, isAsync, agentId, interrupted, returnCodeInterpretation } = object(toolUseResult);
  const handle = text(backgroundTaskId) || (isAsync ? text(agentId) : "");
  if (handle) return { status: "running", handle, exitCode: undefined, output: "" };
  if (toolDenialKind) return { status: "refused", output: "" };
  if (interrupted === true) return { status: "stopped", exitCode: undefined };
  // A status such as grep's 1 is explained, and not marked as an error.
  return returnCodeInterpretation ? { exitCode: undefined } : undefined;
}

/** One block of a reply, or all of it in older versions. */
export function replyEntry(record: Json, place: EntryPlace): Entry {
  const message = object(record.message);
  const total = object(message.usage);
  // A reply that used a tool on the server took several requests, and the total adds up their prompts.
  const last = objects(total.iterations).findLast(({ type }) => type === "message") ?? total;
  const kind = record.isApiErrorMessage ? "provider-error" : message.model === "<synthetic>" ? "client" : undefined;
  const toolCalls = objects(message.content)
    .filter((block) => block.type === "tool_use")
    .map((block) => ({ id: text(block.id), name: text(block.name), args: block.input }));
  const [cacheRead, cacheWrite] = [count(last.cache_read_input_tokens), count(last.cache_creation_input_tokens)];
  const promptTokens = (!kind && count(last.input_tokens) + cacheRead + cacheWrite) || undefined;
  const written = object(last.cache_creation ?? total.cache_creation);
  const cacheMinutes = count(written.ephemeral_1h_input_tokens)
    ? 60
    : count(written.ephemeral_5m_input_tokens)
      ? 5
      : undefined;
  const usage =
    promptTokens && ("cache_read_input_tokens" in last || "cache_creation_input_tokens" in last)
      ? {
          model: text(message.model) || undefined,
          cacheRead,
          cacheWrite,
          cacheMinutes,
          output: count(total.output_tokens),
        }
      : undefined;
  const fields = { content: textOf(message.content), toolCalls, promptTokens, usage, isError: !!kind, kind } as const;
  return makeEntryWith({ ...place, role: "assistant", ...fields }, readExtras(message.content));
}
