import { instant, type Json, object, text } from "../../core/json.ts";
import { lazy } from "../../core/memo.ts";
import type { Entry } from "../../core/session/message.ts";
import { scanRecords } from "../../files/records.ts";
import type { Session, Source } from "../agent.ts";
import { chainTo, gapWarnings } from "../chain.ts";
import { noteAnswers } from "../questions.ts";
import { noteSkillFile } from "../skills.ts";
import { withTools } from "../tools/reader.ts";
import { describeUnknownShape, describeUntested } from "../versions.ts";
import { strangeShape } from "./entries.ts";
import { isHeader } from "./recognise.ts";
import { type PiNode, replay, toNode } from "./replay.ts";
import { piTools } from "./tools.ts";
import { compactionRecord, undoRecords } from "./write.ts";

const TESTED_FORMAT = "3";
const DERIVED = "A program derived from Pi wrote this session, in a format of its own.";

export async function read({ file, head, start, stop }: Source): Promise<Session> {
  const reader = createReader(file, head.records);
  const { end, broken } = await scanRecords(file, reader.add, start, stop);
  return { ...reader.finish(), span: { start, end }, broken };
}

/** The session as a running Pi holds it, header first. Its leaf need not be the last record, and it may have no file. */
export function readHeld(file: string, records: Json[], leaf: string | null): Session {
  const reader = createReader(file, records.slice(0, 1));
  for (const [index, record] of records.entries()) reader.add(record, index + 1);
  return { ...reader.finish(leaf), span: { start: 0, end: 0 }, broken: [] };
}

function createReader(file: string, opening: Json[]) {
  const header = opening.find(isHeader) ?? {};
  const version = header.version ?? 1;
  const hasIds = version !== 1;
  const nodes: PiNode[] = [];
  let provider = text(header.provider);
  let model = text(header.modelId);
  let title: string | undefined;
  let strange: string | undefined;
  let cacheWarmedAt: number | undefined;
  let reply: Entry | undefined;

  function add(record: Json, line: number): void {
    if (record.type === "session") return;
    strange ??= strangeShape(record);
    if (hasIds && !text(record.id)) {
      if (record.message) strange ??= "a message with no id";
      return;
    }
    const node = toNode(record, nodes.length + 1, line, hasIds);
    nodes.push(node);
    if (node.entry?.role === "assistant") reply = node.entry;
    if (node.entry?.role === "tool") {
      const { toolCallId, toolName, details } = object(record.message);
      const call = reply?.toolCalls?.find(({ id }) => id === toolCallId);
      noteAnswers(node.entry, call ?? { name: text(toolName), args: details }, details);
      noteSkillFile(node.entry, call);
    }
    const choice = record.type === "model_change" ? record : node.entry?.promptTokens && object(record.message);
    if (choice) [provider, model] = [text(choice.provider), text(choice.modelId ?? choice.model)];
    if (record.type === "usage" && record.kind === "cache_warm") cacheWarmedAt = instant(record.timestamp);
    if (record.type === "session_info") title = text(record.name);
  }

  function finish(leaf: string | null = nodes.at(-1)?.id ?? null): Omit<Session, "span" | "broken"> {
    const tree = { nodes, path: chainTo(leaf, nodes), hasIds };
    const ids = lazy(() => new Set(nodes.map(({ id }) => id)));
    const transcript = replay(tree.path);
    return {
      ...withTools(transcript, piTools, text(header.cwd)),
      file,
      id: text(header.id),
      cwd: text(header.cwd) || undefined,
      title,
      cacheWarmedAt,
      provider: provider || undefined,
      model: model || undefined,
      readOnly: opening[0] && !isHeader(opening[0]) ? DERIVED : undefined,
      untested: describeUntested("Pi's format", String(version), TESTED_FORMAT),
      unknownShape: describeUnknownShape("Pi", strange),
      warnings: gapWarnings(tree.path, (id) => ids().has(id)),
      async fold({ cut, ...fold }) {
        return { append: [compactionRecord(tree, { ...fold, firstKept: transcript.context[cut]?.id })] };
      },
      undo: async (compaction, mark) => ({ append: undoRecords(tree, compaction, mark) }),
    };
  }

  return { add, finish };
}
