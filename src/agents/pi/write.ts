import { randomBytes } from "node:crypto";
import type { Json } from "../../core/json.ts";
import type { Compaction, Mark } from "../../core/session/transcript.ts";
import type { PiNode } from "./replay.ts";
import { mergeSystemMessages } from "./system-prompt.ts";

export const PLACEHOLDER = "Nothing is summarised: the whole conversation follows.";

export interface Tree {
  nodes: PiNode[];
  path: PiNode[];
  hasIds: boolean;
}

interface Parts {
  summary: string;
  /** Absent to keep nothing. */
  firstKept: string | undefined;
  tokensBefore: number;
  mark: Mark;
}

function makeUnusedId(tree: Tree): string {
  const id = randomBytes(4).toString("hex");
  return tree.nodes.some((node) => node.id === id) ? makeUnusedId(tree) : id;
}

/** Pi validates none of this, and its interactive screen crashes without `tokensBefore`. */
export function compactionRecord(tree: Tree, { summary, firstKept, tokensBefore, mark }: Parts): Json {
  const id = makeUnusedId(tree);
  const place = tree.hasIds
    ? { id, parentId: tree.nodes.at(-1)?.id ?? null, firstKeptEntryId: firstKept ?? id }
    : { firstKeptEntryIndex: Number(firstKept ?? tree.nodes.length + 1) };
  const systemMessage = mergeSystemMessages(tree.path.flatMap(({ system }) => (system ? [system] : [])));
  const timestamp = new Date().toISOString();
  return { type: "compaction", ...place, timestamp, summary, tokensBefore, systemMessage, foldcheck: mark };
}

/** A compaction whose first kept entry is lost keeps nothing, so the context goes on with what follows it. */
function findFirstKept({ path }: Tree, compactionId: string): string | undefined {
  const at = path.findIndex(({ id }) => id === compactionId);
  const named = path[at]?.compaction?.firstKept;
  return (path.slice(0, at).find(({ id }) => id === named) ?? path[at + 1])?.id;
}

/**
 * Repeats the compaction that was in force before, or keeps everything behind a placeholder. An edit drops that,
 * unless the system prompt would go with it.
 */
export function undoRecords(tree: Tree, { before }: Compaction, mark: Mark): Json[] {
  const earlier = before.find(
    ({ id, isSummary }) => isSummary && tree.path.some((node) => node.id === id && node.compaction),
  );
  const firstKept = earlier ? findFirstKept(tree, earlier.id) : tree.path[0]?.id;
  const summary = earlier?.content ?? PLACEHOLDER;
  const record = compactionRecord(tree, { summary, firstKept, tokensBefore: mark.tokens ?? 0, mark });
  if (earlier || !tree.hasIds || record.systemMessage) return [record];
  const { id, timestamp } = record;
  return [
    record,
    { type: "context_edit", id: makeUnusedId(tree), parentId: id, timestamp, targetId: id, replacement: null },
  ];
}
