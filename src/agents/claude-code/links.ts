// Reduces each chain record to what replay needs, so that a large file's records are not all held at once.
import { count, instant, type Json, object, objects, strings, text } from "../../core/json.ts";
import { type Entry, type EntryPlace, isPrompt, sumTokens } from "../../core/session/message.ts";
import { type Mark, readMark } from "../../core/session/transcript.ts";
import { digest } from "../../files/store.ts";
import { extendReply, makeUnknownEntry, textOf } from "../content.ts";
import { attachmentEntries, isAnnouncement, renderedText } from "./attachments.ts";
import { type Earlier, promptEntry, replyEntry, userEntries } from "./messages.ts";
import { attachedTokens, readTouchedFile, type TouchedFile } from "./resent.ts";
import { readSetup, type Setup } from "./setup.ts";

export interface Boundary {
  logicalParent: string;
  /** The record after which the preserved ones hang. Absent if the boundary preserves nothing. */
  anchor?: string;
  uuids?: string[];
  /** Older files name only the first and last preserved record. */
  segment?: { head: string; tail: string };
  mark?: Mark;
  durationMs?: number;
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

export function toLink(record: Json, line: number, earlier: Earlier): Link {
  const { type, subtype } = record;
  const place = { id: text(record.uuid), line, time: instant(record.timestamp) };
  const link: Link = { ...place, parent: text(record.parentUuid), entries: [], setup: readSetup(record) };
  if (type === "user") link.entries = userEntries(record, place, earlier);
  else if (type === "assistant") readReply(record, place, link, earlier);
  else if (type === "attachment") readAttachment(record, place, link);
  else if (subtype === "compact_boundary") link.boundary = readBoundary(record);
  else if (subtype === "local_command") link.entries = [promptEntry(place, record.content, record, false)];
  else if (type === "progress") link.kind = "progress";
  else if (type !== "system") link.entries = [makeUnknownEntry(place, type, record)];
  if (record.toolUseResult) link.file = readTouchedFile(object(record.toolUseResult));
  return link;
}

function readReply(record: Json, place: EntryPlace, link: Link, earlier: Earlier): void {
  const message = object(record.message);
  const blocks = objects(message.content);
  link.reply = text(message.id) || place.id;
  link.entries = [replyEntry(record, place)];
  if (blocks.length && blocks.every((block) => text(block.type).endsWith("thinking"))) link.kind = "thinking";
  for (const call of link.entries[0]?.toolCalls ?? []) earlier.calls.set(call.id, call);
  earlier.typed = undefined;
}

function readAttachment(record: Json, place: EntryPlace, link: Link): void {
  const attachment = object(record.attachment);
  const [rendered, attached] = [renderedText(record), attachedTokens(attachment)];
  link.entries = attachmentEntries(record, place);
  link.attached = attached && (rendered ? 0 : Math.max(0, attached - sumTokens(link.entries)));
  if (rendered && isAnnouncement(attachment)) link.announces = digest(rendered);
  if (attachment.type === "queued_command") link.prompt = textOf(attachment.prompt);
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
    durationMs: count(metadata.durationMs) || undefined,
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
        extendReply(reply, part);
        entryIds.set(link, reply.id);
        continue;
      }
      const id = part === link.entries[0] ? (entryIds.get(link) ?? part.id) : part.id;
      const entry = link.reply || id !== part.id ? { ...part, id } : part;
      if (link.reply) replies.set(link.reply, entry);
      // Some proxies give every reply the same id, so a prompt always ends the replies before it.
      if (isPrompt(entry)) replies.clear();
      entries.push(entry);
    }
  }
  return entries;
}

/** Names a record without which the conversation cannot be replayed. */
export function strangeShape({ type, subtype, message, compactMetadata }: Json): string | undefined {
  if (type === "user" || type === "assistant") {
    const { content } = object(message);
    return typeof content === "string" || Array.isArray(content) ? undefined : `a "${type}" record with no content`;
  }
  if (compactMetadata && subtype !== "compact_boundary") return `a compaction of the type ${JSON.stringify(subtype)}`;
  const { preservedMessages } = object(compactMetadata);
  return preservedMessages && !object(preservedMessages).uuids ? '"preservedMessages" with no "uuids"' : undefined;
}
