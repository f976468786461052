import { randomUUID } from "node:crypto";
import { type Json, object, text } from "../../core/json.ts";
import type { Compaction, Mark } from "../../core/session/transcript.ts";
import { scanRecords } from "../../files/records.ts";
import { digest } from "../../files/store.ts";
import type { Fold } from "../agent.ts";
import type { Link } from "./links.ts";
import type { ClaudeReplay } from "./replay.ts";
import { listHookRecords, listLoadedTools } from "./setup.ts";

/** Fields of the session's newest records that ours repeat. */
export interface ClaudeRecordFields {
  sessionId: string;
  cwd?: string;
  version?: string;
  lastPrompt?: string;
}

export function foldRecords(
  replay: ClaudeReplay,
  stamp: ClaudeRecordFields,
  { cut, summary, mark, tokensBefore }: Fold,
): Json[] {
  const { links, entryIds, transcript } = replay;
  const firstKept = transcript.context[cut]?.id;
  const from = links.findIndex((link) => (entryIds.get(link) ?? link.id) === firstKept);
  const kept = from < 0 ? [] : links.slice(from).filter((link) => !link.kind);
  const [boundaryUuid, anchor] = [randomUUID(), randomUUID()];
  const metadata = { preTokens: tokensBefore, postTokens: mark.tokens };
  // Claude Code runs no hook for a compaction that it finds on resume, so what its start-up hooks said is repeated.
  let leaf = kept.at(-1)?.id ?? anchor;
  const hooks = listHookRecords(from < 0 ? links : links.slice(0, from), kept).map((record) => {
    const parentUuid = leaf;
    leaf = randomUUID();
    return { ...record, ...common(stamp), uuid: leaf, parentUuid };
  });
  return [
    boundary(replay, stamp, { uuid: boundaryUuid, anchor, kept, mark, metadata }),
    {
      ...common(stamp),
      type: "user",
      uuid: anchor,
      parentUuid: boundaryUuid,
      isCompactSummary: true,
      isVisibleInTranscriptOnly: true,
      message: { role: "user", content: summary },
    },
    ...hooks,
    pointer(stamp, leaf),
  ];
}

export const LABEL = "foldcheck-label";

/**
 * Claude Code writes a mod's fold itself, with no room for a mark, so the mark goes just before it, in a record that
 * Claude Code ignores. It has no size, because a reader that starts here cannot tell the tail's copies from growth.
 */
export const labelRecord = (summary: string, { tokens: _, ...mark }: Mark): Json => ({
  type: LABEL,
  summaryDigest: digest(summary.trim()),
  foldcheck: mark,
});

/** A boundary that is its own anchor and preserves everything. */
export async function undoRecords(
  file: string,
  replay: ClaudeReplay,
  stamp: ClaudeRecordFields,
  compaction: Compaction,
  mark: Mark,
): Promise<Json[]> {
  const { links, linksBefore, entryIds } = replay;
  const before = linksBefore.get(compaction.line) ?? [];
  const known = new Set([
    ...before.flatMap((link) => [link.id, entryIds.get(link) ?? [], link.announces ?? []].flat()),
    ...compaction.after.map((entry) => entry.id),
  ]);
  const isNew = (link: Link) =>
    !known.has(link.id) && !known.has(entryIds.get(link) ?? "") && !known.has(link.announces ?? "");
  // Later thinking was signed over the summary, so it cannot follow the restored history.
  const kept = [...before.filter((link) => link.kind !== "progress"), ...links.filter((l) => !l.kind && isNew(l))];
  const uuid = randomUUID();
  return [
    ...(await findSkippedRecords(file, kept)),
    boundary(replay, stamp, { uuid, anchor: uuid, kept, mark, metadata: { preTokens: 0, postTokens: mark.tokens } }),
    pointer(stamp, kept.at(-1)?.id ?? uuid),
  ];
}

/**
 * In a large file, Claude Code skips all that precedes a boundary that preserves nothing, such as a mod's. Gives the
 * records among these that it would skip, to be written again. Any file may grow that large.
 */
async function findSkippedRecords(file: string, links: Link[]): Promise<Json[]> {
  const wanted = new Set(links.map(({ id }) => id));
  const skipped = new Map<string, Json>();
  const loaded = new Map<string, Json>();
  await scanRecords(file, (record) => {
    const uuid = text(record.uuid);
    const { preservedMessages, preservedSegment } = object(record.compactMetadata);
    if (record.subtype === "compact_boundary" && !preservedMessages && !preservedSegment) {
      for (const [id, earlier] of loaded) skipped.set(id, earlier);
      loaded.clear();
    } else if (wanted.has(uuid)) {
      loaded.set(uuid, record);
      skipped.delete(uuid);
    }
  });
  return [...skipped.values()];
}

interface BoundaryParts {
  uuid: string;
  anchor: string;
  kept: Link[];
  mark: Mark;
  metadata: Json;
}

function boundary(
  { links, active }: ClaudeReplay,
  stamp: ClaudeRecordFields,
  { uuid, anchor, kept, mark, metadata }: BoundaryParts,
): Json {
  const preservedMessages = { anchorUuid: anchor, uuids: kept.map((link) => link.id) };
  return {
    ...common(stamp),
    type: "system",
    subtype: "compact_boundary",
    uuid,
    parentUuid: null,
    logicalParentUuid: links.findLast((link) => link.kind !== "progress")?.id,
    content: mark.undoes ? "Compaction undone" : "Conversation compacted",
    level: "info",
    compactMetadata: {
      trigger: "manual",
      ...metadata,
      preCompactDiscoveredTools: listLoadedTools(active),
      preservedMessages,
    },
    foldcheck: mark,
  };
}

const common = ({ sessionId, cwd, version }: ClaudeRecordFields): Json => ({
  sessionId,
  cwd,
  version,
  isSidechain: false,
  timestamp: new Date().toISOString(),
});

/** With this record, a boundary that Claude Code cannot follow gives the old history instead of the summary alone. */
const pointer = ({ sessionId, lastPrompt }: ClaudeRecordFields, leafUuid: string): Json => ({
  type: "last-prompt",
  leafUuid,
  lastPrompt,
  sessionId,
});
