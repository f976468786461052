// Rebuilds history and context from the segments, as Claude Code does on resume.
import { object } from "../../core/json.ts";
import { type Entry, isPrompt } from "../../core/message.ts";
import { Timeline, type Transcript } from "../../core/transcript.ts";
import { isWrapped } from "../../core/wrapper.ts";
import { branchTo, leafOf, type Segment } from "./branch.ts";
import type { Boundary, Link } from "./links.ts";

export interface Replay {
  transcript: Transcript;
  /** The records of the current context, and of the context before each compaction, by its line. */
  links: Link[];
  linksBefore: Map<number, Link[]>;
  /** Our id of a record's message, where that is not its uuid. */
  entryIds: Map<Link, string>;
  torn: boolean;
}

export function replay(segments: Segment[], byUuid: Map<string, Link>): Replay {
  const timeline = new Timeline();
  const linksBefore = new Map<number, Link[]>();
  const entryIds = new Map<Link, string>();
  let links: Link[] = [];
  let partial = false;
  let torn = false;

  segments.forEach((segment, index) => {
    const { start } = segment;
    let preserved = start?.boundary ? preservedBy(start.boundary, links, byUuid) : [];
    const endsAt = byUuid.get(segments[index + 1]?.start?.boundary?.logicalParent ?? "");
    const leaf = endsAt && segment.links.includes(endsAt) ? endsAt : leafOf(segment);
    const branch = branchTo(leaf, segment, new Set(preserved.map((link) => link.uuid)));
    let own = branch.links;
    if (!start?.boundary) {
      partial = own.length ? branch.hangsOff !== "" : segments.length > 1;
    } else {
      const { anchor, mark } = start.boundary;
      // A rewind into the kept tail drops the rest of it.
      const resumedAt = preserved.findIndex((link) => link.uuid === branch.hangsOff);
      if (resumedAt >= 0 && own.some((link) => link.entries.some(isPrompt))) {
        preserved = preserved.slice(0, resumedAt + 1);
      }
      const summaryLink = mark?.undoes ? undefined : (byUuid.get(anchor ?? "") ?? firstSummary(segment));
      const opening = summaryLink ? branchTo(summaryLink, segment, new Set()).links : [];
      const summary = summaryLink?.entries[0];
      if (summary) summary.isSummary = true;
      if (summary && !anchor && !isWrapped(summary.content)) summary.tokens += reattachedTokens(timeline.context);
      torn = !!mark && !mark.undoes && !summary;
      own = own.filter((link) => !opening.includes(link));
      const copies = anchor ? [] : leadingCopies(own, timeline.context, entryIds);
      own = own.slice(copies.length);
      linksBefore.set(start.line, links);
      links = [...opening, ...preserved, ...copies];
      const record = { id: start.uuid, line: start.line, time: start.time, summary: summary?.content ?? "", mark };
      timeline.replace(record, entriesOf(links, entryIds));
    }
    const waiting = own.flatMap((link) => link.queued ?? []);
    for (const entry of entriesOf(own, entryIds)) {
      while (waiting[0] && waiting[0].line < entry.line) timeline.remember(waiting.shift() as Entry);
      timeline.add(entry);
    }
    for (const entry of waiting) timeline.remember(entry);
    links = links.concat(own);
  });
  return { transcript: timeline.finish(partial), links, linksBefore, entryIds, torn };
}

function preservedBy({ uuids, segment }: Boundary, before: Link[], byUuid: Map<string, Link>): Link[] {
  if (uuids) return [...new Set(uuids)].flatMap((uuid) => byUuid.get(uuid) ?? []);
  const head = before.findIndex((link) => link.uuid === segment?.head);
  return head < 0 ? [] : before.slice(head, before.findIndex((link) => link.uuid === segment?.tail) + 1);
}

/** After its own compaction, an older version sends the last five files again without storing them, each clipped. */
function reattachedTokens(before: Entry[]): number {
  const results = new Map(before.map((entry) => [entry.toolCallId, entry.tokens]));
  const sizes = new Map<unknown, number>();
  for (const call of before.flatMap((entry) => entry.toolCalls ?? [])) {
    const path = object(call.args).file_path;
    const size = Math.max(sizes.get(path) ?? 0, results.get(call.id) ?? 0);
    sizes.delete(path);
    if (path) sizes.set(path, size);
  }
  return [...sizes.values()].slice(-5).reduce((sum, size) => sum + Math.min(size, 5000), 0);
}

/** A mod's summary has no flag: it is the first message after the boundary. */
function firstSummary({ links }: Segment): Link | undefined {
  const flagged = links.find((link) => link.entries[0]?.isSummary);
  const first = links.find((link) => link.entries.length);
  const summary = flagged ?? (isWrapped(first?.entries[0]?.content ?? "") ? first : undefined);
  if (summary?.entries[0]) summary.entries[0].typed = undefined;
  return summary;
}

/** A mod's fold writes the kept messages again, under new uuids and with no usage. Each takes its original's id. */
function leadingCopies(own: Link[], before: Entry[], entryIds: Map<Link, string>): Link[] {
  const firstReal = own.findIndex((link) => link.entries[0]?.promptTokens);
  const candidates = entriesOf(firstReal < 0 ? own : own.slice(0, firstReal), entryIds).filter(isCopied);
  const originals = before.filter(isCopied);
  const keyOf = ({ role, content, toolCalls, toolCallId }: Entry) =>
    `${role} ${toolCallId ?? toolCalls?.[0]?.id ?? content.replace(/\s+/g, "")}`;
  const [copyKeys, originalKeys] = [candidates.map(keyOf), originals.map(keyOf)];
  // The copies repeat the end of the old context.
  const from = originalKeys.findIndex((_, start) =>
    originalKeys.every((key, index) => index < start || key === copyKeys[index - start]),
  );
  if (from < 0) return [];
  const originalIds = new Map(originals.slice(from).map(({ id }, index) => [candidates[index]?.id, id]));
  let length = 0;
  own.forEach((link, index) => {
    const id = originalIds.get(entryIds.get(link) ?? link.uuid);
    if (!id) return;
    entryIds.set(link, id);
    length = index + 1;
  });
  return own.slice(0, length);
}

/** A mod sees no attachments, so it copies only the conversation. */
const isCopied = (entry: Entry): boolean => entry.role !== "user" || isPrompt(entry);

/** Joins the blocks of each reply into one entry. */
function entriesOf(links: Link[], entryIds: Map<Link, string>): Entry[] {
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
      const entry = link.reply || id !== part.id ? { ...part, id } : part;
      if (link.reply) replies.set(link.reply, entry);
      // Some proxies give every reply the same id, so a prompt always ends the replies before it.
      if (isPrompt(entry)) replies.clear();
      entries.push(entry);
    }
  }
  return entries;
}
