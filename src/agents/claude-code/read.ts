import { basename } from "node:path";
import { type Json, object, text } from "../../core/json.ts";
import { type PrefixPart, readMark } from "../../core/session/transcript.ts";
import { scanRecords } from "../../files/records.ts";
import type { Session, Source } from "../agent.ts";
import { gapWarnings } from "../chain.ts";
import { currentFolder } from "../discovery.ts";
import { withTools } from "../tools/reader.ts";
import { describeUnknownShape, describeUntested } from "../versions.ts";
import { readPrefixParts } from "./attachments.ts";
import type { Segment } from "./branch.ts";
import { type Link, strangeShape, toLink } from "./links.ts";
import type { Earlier } from "./messages.ts";
import { PromptQueue } from "./queue.ts";
import { type ClaudeReplay, replay } from "./replay.ts";
import { claudeCodeTools } from "./tools.ts";
import { type ClaudeRecordFields, foldRecords, LABEL, undoRecords } from "./write.ts";

const TESTED_VERSION = "2.1.358";

export interface ClaudeSession extends Session {
  /** The id of the message that each record of the context belongs to, by the record's uuid. */
  entryIds: Map<string, string>;
  replay: ClaudeReplay;
}

export async function read({ file, head, start, stop }: Source): Promise<ClaudeSession> {
  let segment: Segment = { links: [] };
  const segments = [segment];
  const byUuid = new Map<string, Link>();
  const stamp: ClaudeRecordFields = { sessionId: basename(file, ".jsonl") };
  const names: { custom?: string; automatic?: string; model?: string; requested?: string } = {};
  const queue = new PromptQueue();
  const earlier: Earlier = { calls: new Map() };
  const prefixParts = new Map<string, PrefixPart>();
  let strange: string | undefined;
  let entrypoint = "";
  const first = head.records.find((record) => record.uuid);
  const isSubagent = first?.isSidechain === true;
  let label: Segment["label"];
  let startCwd = text(first?.cwd);

  function readChainRecord(record: Json, line: number): void {
    if ((record.isSidechain === true) !== isSubagent || byUuid.has(text(record.uuid))) return;
    const link = toLink(record, line, earlier);
    queue.see(link);
    strange ??= strangeShape(record);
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
    entrypoint = text(record.entrypoint) || entrypoint;
    startCwd ||= text(record.cwd);
    if (link.entries[0]?.promptTokens) names.model = text(object(record.message).model);
    if (record.type === "attachment") {
      // A later list of the same name may hold only what was added.
      for (const part of readPrefixParts(record, line)) {
        if (part.tokens >= (prefixParts.get(part.name)?.tokens ?? 0)) prefixParts.set(part.name, part);
      }
      names.requested = text(object(object(record.attachment).identity).modelId) || names.requested;
    }
    names.requested = text(record.requestedModel) || names.requested;
  }

  const { end, broken } = await scanRecords(
    file,
    (record, line) => {
      if (text(record.uuid) && "parentUuid" in record) readChainRecord(record, line);
      else if (record.type === "queue-operation")
        queue.operate(
          record,
          line,
          segment.links.findLast((link) => link.entries.length),
        );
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
    file,
    id: stamp.sessionId,
    cwd: await currentFolder(startCwd, stamp.cwd),
    title: names.custom || names.automatic,
    // A reply's model lacks the `[1m]` that selects the larger window.
    model: requested && (!model || requested.startsWith(`${model}[`)) ? requested : model,
    inPanel: entrypoint === "claude-vscode",
    span: { start, end },
    broken,
    readOnly: isSubagent ? "This is a subagent's transcript, which Claude Code cannot resume." : undefined,
    warnings: gapWarnings(replayed.active, (id) => byUuid.has(id)),
    torn: replayed.torn,
    prefixParts: [...prefixParts.values()],
    replay: replayed,
    entryIds: new Map(replayed.links.map((link) => [link.id, replayed.entryIds.get(link) ?? link.id])),
    fold: async (fold) => ({ append: foldRecords(replayed, stamp, fold) }),
    undo: async (compaction, mark) => ({ append: await undoRecords(file, replayed, stamp, compaction, mark) }),
    ...withTools(replayed.transcript, claudeCodeTools, startCwd),
    untested: describeUntested("Claude Code", stamp.version, TESTED_VERSION),
    unknownShape: describeUnknownShape("Claude Code", strange),
  };
}
