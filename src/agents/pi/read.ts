import { type Json, object, text } from "../../core/json.ts";
import { scanRecords } from "../../files/records.ts";
import type { Session, Source } from "../agent.ts";
import { activePath, type Node, replay, toNode } from "./replay.ts";
import { compactionRecord, undoRecords } from "./write.ts";

export const isHeader = (record: Json): boolean => record.type === "session" && "id" in record;

export async function read({ file, head, start, stop }: Source): Promise<Session> {
  const header = head.records.find(isHeader) ?? {};
  const version = header.version ?? 1;
  const hasIds = version !== 1;
  const nodes: Node[] = [];
  let provider = text(header.provider);
  let model = text(header.modelId);
  let title: string | undefined;

  const { end, broken } = await scanRecords(
    file,
    (record, line) => {
      if (record.type === "session" || (hasIds && !text(record.id))) return;
      const node = toNode(record, nodes.length + 1, line, hasIds);
      nodes.push(node);
      const choice = record.type === "model_change" ? record : node.entry?.promptTokens && object(record.message);
      if (choice) [provider, model] = [text(choice.provider), text(choice.modelId ?? choice.model)];
      if (record.type === "session_info") title = text(record.name);
    },
    start,
    stop,
  );

  const tree = { nodes, path: activePath(nodes), hasIds };
  const transcript = replay(tree.path);
  return {
    ...transcript,
    file,
    id: text(header.id),
    cwd: text(header.cwd) || undefined,
    title,
    provider: provider || undefined,
    model: model || undefined,
    span: { start, end },
    broken,
    readOnly: whyReadOnly(version, head.records[0]),
    async fold({ cut, ...fold }) {
      return { append: [compactionRecord(tree, { ...fold, firstKept: transcript.context[cut]?.id })] };
    },
    undo: async (compaction, mark) => ({ append: undoRecords(tree, compaction, mark) }),
  };
}

function whyReadOnly(version: unknown, first: Json | undefined): string | undefined {
  if (first && !isHeader(first)) return "A program derived from Pi wrote this session, in a format of its own.";
  if (version === 1 || version === 2 || version === 3) return undefined;
  return `This session has Pi's format version ${JSON.stringify(version)}, and Foldcheck knows only 1 to 3.`;
}
