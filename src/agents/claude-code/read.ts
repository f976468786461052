import { basename } from "node:path";
import { instant, type Json, object, text } from "../../core/json.ts";
import { makeEntry } from "../../core/session/message.ts";
import { readMark } from "../../core/session/transcript.ts";
import { scanRecords } from "../../files/records.ts";
import type { Session, Source } from "../agent.ts";
import { textOf } from "../content.ts";
import { withTools } from "../tools/reader.ts";
import type { Segment } from "./branch.ts";
import { type Link, toLink } from "./links.ts";
import { replay } from "./replay.ts";
import { claudeCodeTools } from "./tools.ts";
import { typedIn } from "./typed.ts";
import { type ClaudeRecordFields, foldRecords, LABEL, undoRecords } from "./write.ts";

const KNOWN_VERSION = /^(1\.0|2\.[01])\./;

export interface ClaudeSession extends Session {
  /** The id of the message that each record of the context belongs to, by the record's uuid. */
  entryIds: Map<string, string>;
}

export async function read({ file, head, start, stop }: Source): Promise<ClaudeSession> {
  let segment: Segment = { links: [] };
  const segments = [segment];
  const byUuid = new Map<string, Link>();
  const stamp: ClaudeRecordFields = { sessionId: basename(file, ".jsonl") };
  const names: { custom?: string; automatic?: string; model?: string; requested?: string } = {};
  const queue: string[] = [];
  const first = head.records.find((record) => record.uuid);
  const isSubagent = first?.isSidechain === true;
  let label: Segment["label"];
  let startCwd = text(first?.cwd);

  function readChainRecord(record: Json, line: number): void {
    if ((record.isSidechain === true) !== isSubagent || byUuid.has(text(record.uuid))) return;
    const link = toLink(record, line);
    byUuid.set(link.id, link);
    if (link.boundary) {
      segment = { start: link, links: [], label };
      label = undefined;
      segments.push(segment);
    } else {
      segment.links.push(link);
    }
    stamp.sessionId = text(record.sessionId) || stamp.sessionId;
    stamp.cwd = text(record.cwd) || stamp.cwd;
    stamp.version = text(record.version) || stamp.version;
    startCwd ||= text(record.cwd);
    if (link.entries[0]?.promptTokens) names.model = text(object(record.message).model);
    if (record.type === "attachment") {
      names.requested = text(object(object(record.attachment).identity).modelId) || names.requested;
    }
    names.requested = text(record.requestedModel) || names.requested;
  }

  /** A queued prompt is dequeued into a message of its own, or removed when it joins the running turn. */
  function readQueueOperation(record: Json, line: number): void {
    if (record.operation === "enqueue") return void queue.push(textOf(record.content));
    if (record.operation === "popAll") return void queue.splice(0);
    const content = queue.shift() ?? "";
    const typed = record.operation === "remove" && !content.startsWith("{") ? typedIn(content) : undefined;
    const newest = segment.links.findLast((link) => link.entries.length);
    if (!typed || !newest) return;
    const time = instant(record.timestamp);
    newest.queued ??= [];
    newest.queued.push(makeEntry({ id: `queued:${line}`, line, time, role: "user", content, typed }));
  }

  const { end, broken } = await scanRecords(
    file,
    (record, line) => {
      if (text(record.uuid) && "parentUuid" in record) readChainRecord(record, line);
      else if (record.type === "queue-operation") readQueueOperation(record, line);
      else if (record.type === LABEL) label = { summary: text(record.summaryDigest), mark: readMark(record.foldcheck) };
      else if (record.type === "custom-title") names.custom = text(record.customTitle);
      else if (record.type === "ai-title") names.automatic = text(record.aiTitle);
      else if (record.type === "last-prompt") {
        stamp.lastPrompt = text(record.lastPrompt) || stamp.lastPrompt;
        if (record.leafUuid) segment.pointer = { uuid: text(record.leafUuid), pinned: record.explicit === true };
      }
    },
    start,
    stop,
  );

  const replayed = replay(segments, byUuid);
  const { model, requested } = names;
  return {
    ...withTools(replayed.transcript, claudeCodeTools, startCwd),
    file,
    id: stamp.sessionId,
    cwd: startCwd || undefined,
    title: names.custom || names.automatic,
    // A reply's model lacks the `[1m]` that selects the larger window.
    model: requested && (!model || requested.startsWith(`${model}[`)) ? requested : model,
    span: { start, end },
    broken,
    readOnly: whyReadOnly(isSubagent, stamp.version),
    torn: replayed.torn,
    entryIds: new Map(replayed.links.map((link) => [link.id, replayed.entryIds.get(link) ?? link.id])),
    fold: async (fold) => ({ append: foldRecords(replayed, stamp, fold) }),
    undo: async (compaction, mark) => ({ append: undoRecords(replayed, stamp, compaction, mark) }),
  };
}

function whyReadOnly(isSubagent: boolean, version: string | undefined): string | undefined {
  if (isSubagent) return "This is a subagent's transcript, which Claude Code cannot resume.";
  if (!version || KNOWN_VERSION.test(version)) return undefined;
  return `Claude Code ${version} wrote this session, and Foldcheck knows only the formats of 1.0 to 2.1.`;
}
