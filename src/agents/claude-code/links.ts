// Reduces each chain record to what replay needs, so that a large file's records are not all held at once.
import { count, instant, type Json, object, objects, strings, text } from "../../core/json.ts";
import {
  type Entry,
  type EntryPlace,
  isPrompt,
  makeEntry,
  type ToolCall,
  tokensIn,
} from "../../core/session/message.ts";
import { type Mark, readMark } from "../../core/session/transcript.ts";
import { digest } from "../../files/store.ts";
import { imageTokens, textOf } from "../content.ts";
import { attachedTokens, fileIn, type TouchedFile } from "./resent.ts";
import { readSetup, type Setup } from "./setup.ts";
import { isFromPerson, noteReaction, typedIn } from "./typed.ts";

export interface Boundary {
  logicalParent: string;
  /** The record after which the preserved ones hang. Absent if the boundary preserves nothing. */
  anchor?: string;
  uuids?: string[];
  /** Older files name only the first and last preserved record. */
  segment?: { head: string; tail: string };
  mark?: Mark;
}

export interface Link {
  /** The record's uuid. */
  id: string;
  parent: string;
  line: number;
  time?: number;
  entries: Entry[];
  /** The API's id of the reply that this record is one block of. */
  reply?: string;
  /** `progress` may never be listed in a boundary. `thinking` is signed over the history before it. */
  kind?: "progress" | "thinking";
  /** Identifies an announcement that Claude Code repeats after each compaction. */
  announces?: string;
  boundary?: Boundary;
  setup?: Setup;
  /** Prompts typed while this record was the newest, which older versions sent but did not store as messages. */
  queued?: Entry[];
  /** The text of the queued item that this record delivers. */
  prompt?: string;
  /** The file that this result read or wrote. */
  file?: TouchedFile;
  /** The size of a file, plan or skill that this record attaches, as far as `entries` lacks it. */
  attached?: number;
}

/** Attachments that belong to the prefix. */
const ANNOUNCEMENT =
  /^(environment|model|instructions|skill_listing|session_context|date|remote_session_change|prompt_snapshot|\w+_delta)$/;

/** `calls` holds the calls so far by their ids, and gains those of this record. */
export function toLink(record: Json, line: number, calls: Map<string, ToolCall>): Link {
  const uuid = text(record.uuid);
  const time = instant(record.timestamp);
  const link: Link = { id: uuid, parent: text(record.parentUuid), line, time, entries: [], setup: readSetup(record) };
  const place = { id: uuid, line, time };
  if (record.type === "user") link.entries = userEntries(record, place, calls);
  else if (record.type === "assistant") readReply(record, place, link);
  else if (record.type === "attachment") readAttachment(record, place, link);
  else if (record.subtype === "compact_boundary") link.boundary = readBoundary(record);
  else if (record.type !== "system") link.kind = "progress";
  if (record.toolUseResult) link.file = fileIn(object(record.toolUseResult));
  for (const call of link.entries[0]?.toolCalls ?? []) calls.set(call.id, call);
  return link;
}

function userEntries(record: Json, { id, line, time }: EntryPlace, calls: Map<string, ToolCall>): Entry[] {
  const { content } = object(record.message);
  const results = objects(content).filter((block) => block.type === "tool_result");
  const entries = results.map((block, index) => {
    const output = textOf(block.content);
    const isError = block.is_error === true;
    const toolCallId = text(block.tool_use_id);
    const entry = makeEntry(
      { id: index ? `${id}:${index}` : id, line, time, role: "tool", content: output, toolCallId, isError },
      imageTokens(block.content),
    );
    noteReaction(entry, calls.get(toolCallId), record.toolUseResult);
    return entry;
  });
  const said = textOf(content);
  const images = imageTokens(content);
  if (!said && !images) return entries;

  const entry = makeEntry({ id: results.length ? `${id}:text` : id, line, time, role: "user", content: said }, images);
  if (record.isCompactSummary) entry.isSummary = true;
  else if (text(record.planContent)) Object.assign(entry, { typed: "", approvedPlan: text(record.planContent) });
  else if (isFromPerson(record)) entry.typed = typedIn(said, record) ?? (images ? "" : undefined);
  return [...entries, entry];
}

function readReply(record: Json, { id, line, time }: EntryPlace, link: Link): void {
  const message = object(record.message);
  const blocks = objects(message.content);
  const total = object(message.usage);
  // A reply that used a tool on the server took several requests, and the total adds up their prompts.
  const usage = objects(total.iterations).findLast(({ type }) => type === "message") ?? total;
  const isReal = message.model !== "<synthetic>" && !record.isApiErrorMessage;
  const toolCalls = blocks
    .filter((block) => block.type === "tool_use")
    .map((block) => ({ id: text(block.id), name: text(block.name), args: block.input }));
  const prompt =
    count(usage.input_tokens) + count(usage.cache_creation_input_tokens) + count(usage.cache_read_input_tokens);
  const content = textOf(message.content);
  const promptTokens = (isReal && prompt) || undefined;
  const thinking = blocks.reduce((sum, block) => sum + thinkingTokens(block), 0);
  link.reply = text(message.id) || id;
  link.entries = [
    makeEntry({ id, line, time, role: "assistant", content, toolCalls, promptTokens, isError: !isReal }, thinking),
  ];
  if (blocks.length && blocks.every((block) => text(block.type).endsWith("thinking"))) link.kind = "thinking";
}

/** Newer models store only the signature, which is the reasoning encrypted and in base 64. */
const thinkingTokens = (block: Json): number =>
  tokensIn(text(block.thinking)) || Math.round(tokensIn(text(block.signature)) * 0.75);

function readAttachment(record: Json, place: EntryPlace, link: Link): void {
  const attachment = object(record.attachment);
  const type = text(attachment.type);
  const rendered = objects(record.rendered)
    .map((part) => textOf(part.content))
    .join("\n");
  const attached = attachedTokens(attachment);
  link.attached = attached && rendered ? 0 : attached;
  if (ANNOUNCEMENT.test(type)) {
    if (rendered) link.announces = digest(rendered);
  } else if (type === "queued_command") {
    const prompt = textOf(attachment.prompt);
    const typed = isFromPerson(attachment) && isFromPerson(record) ? typedIn(prompt, attachment) : undefined;
    link.prompt = prompt;
    link.entries = [makeEntry({ ...place, role: "user", content: rendered || prompt, typed })];
  } else if (rendered) {
    link.entries = [makeEntry({ ...place, role: "user", content: rendered })];
  }
}

function readBoundary(record: Json): Boundary {
  const metadata = object(record.compactMetadata);
  const messages = object(metadata.preservedMessages);
  const segment = object(metadata.preservedSegment);
  return {
    logicalParent: text(record.logicalParentUuid),
    anchor: text(messages.anchorUuid) || text(segment.anchorUuid) || undefined,
    uuids: messages.uuids ? strings(messages.uuids) : undefined,
    segment: segment.tailUuid ? { head: text(segment.headUuid), tail: text(segment.tailUuid) } : undefined,
    mark: readMark(record.foldcheck),
  };
}

/** Joins the blocks of each reply into one entry. */
export function entriesOf(links: Link[], entryIds: Map<Link, string>): Entry[] {
  const entries: Entry[] = [];
  const replies = new Map<string, Entry>();
  for (const link of links) {
    for (const part of link.entries) {
      const reply = replies.get(link.reply ?? "");
      if (reply) {
        reply.content = [reply.content, part.content].filter(Boolean).join("\n");
        reply.toolCalls = [...(reply.toolCalls ?? []), ...(part.toolCalls ?? [])];
        reply.tokens += part.tokens;
        reply.promptTokens = part.promptTokens ?? reply.promptTokens;
        entryIds.set(link, reply.id);
        continue;
      }
      const id = part === link.entries[0] ? (entryIds.get(link) ?? part.id) : part.id;
      // The build turns a spread into a loop, which is too slow for every reply of a large session.
      const entry = link.reply || id !== part.id ? Object.assign({}, part, { id }) : part;
      if (link.reply) replies.set(link.reply, entry);
      // Some proxies give every reply the same id, so a prompt always ends the replies before it.
      if (isPrompt(entry)) replies.clear();
      entries.push(entry);
    }
  }
  return entries;
}

/** Names a record that holds conversation in a form that we cannot read. */
export function strangeShape({ type, subtype, message, compactMetadata }: Json): string | undefined {
  if (type === "user" || type === "assistant") {
    const { content } = object(message);
    return typeof content === "string" || Array.isArray(content) ? undefined : `a "${type}" record with no content`;
  }
  if (type === "progress" || type === "attachment") return undefined;
  if (message) return `a record of the type ${JSON.stringify(type)}`;
  if (compactMetadata && subtype !== "compact_boundary") return `a compaction of the type ${JSON.stringify(subtype)}`;
  const { preservedMessages } = object(compactMetadata);
  return preservedMessages && !object(preservedMessages).uuids ? '"preservedMessages" with no "uuids"' : undefined;
}
