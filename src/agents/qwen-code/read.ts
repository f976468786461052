import { basename } from "node:path";
import { count, type Json, object, text } from "../../core/json.ts";
import { scanRecords } from "../../files/records.ts";
import type { Identity, Session, Source } from "../agent.ts";
import { chainTo, gapWarnings } from "../chain.ts";
import { currentFolder } from "../discovery.ts";
import { withTools } from "../tools/reader.ts";
import { describeUnknownShape, describeUntested } from "../versions.ts";
import { type QwenNode, strangeShape, toNode } from "./nodes.ts";
import { replay } from "./replay.ts";
import { qwenTools } from "./tools.ts";
import { foldRecord, type QwenRecordFields, undoRecord } from "./write.ts";

const TESTED_VERSION = "0.24.4";
/** Records that are never the end of the chain. */
const ASIDE = /^(session_artifact_|session_sources_snapshot|managed_session_)/;

export async function read({ file, head, start, stop }: Source): Promise<Session> {
  const nodes = new Map<string, QwenNode>();
  const stamp: QwenRecordFields = { parentUuid: null, sessionId: basename(file, ".jsonl") };
  const known: Pick<Identity, "title" | "model" | "window"> = {};
  // Whether Qwen Code has replaced or rewound the context since the newest reply.
  let isReshaped = false;
  let strange: string | undefined;

  function take(record: Json, line: number): void {
    const uuid = text(record.uuid);
    if (!uuid || ASIDE.test(text(record.subtype))) return;
    const node = toNode(record, line, nodes.get(uuid));
    nodes.set(uuid, node);
    strange ??= strangeShape(record);
    stamp.parentUuid = uuid;
    stamp.sessionId = text(record.sessionId) || stamp.sessionId;
    stamp.cwd = text(record.cwd) || stamp.cwd;
    stamp.version = text(record.version) || stamp.version;
    if (record.subtype === "custom_title") known.title = text(object(record.systemPayload).customTitle);
    if (node.compression || record.subtype === "rewind") isReshaped = !node.compression?.mark;
    if (node.unit?.entries[0]?.promptTokens) {
      known.model = text(record.model) || undefined;
      known.window = count(record.contextWindowSize) || undefined;
      isReshaped = false;
    }
  }

  const { end, broken } = await scanRecords(file, take, start, stop);
  if (start && isReshaped) return read({ file, head, start: 0 });
  const stored = [...nodes.values()];
  const chain = chainTo(stored.at(-1)?.id, stored);
  const replayed = replay(chain);
  const [first] = head.records;
  return {
    ...withTools(replayed.transcript, qwenTools, text(first?.cwd) || stamp.cwd),
    ...known,
    file,
    id: text(first?.sessionId) || stamp.sessionId,
    cwd: await currentFolder(text(first?.cwd), stamp.cwd),
    span: { start, end },
    broken,
    readOnly: first?.isSidechain ? "This is a subagent's transcript, which Qwen Code cannot resume." : undefined,
    untested: describeUntested("Qwen Code", stamp.version, TESTED_VERSION),
    unknownShape: describeUnknownShape("Qwen Code", strange),
    warnings: gapWarnings(chain, (id) => nodes.has(id)),
    fold: async (fold) => ({ append: [foldRecord(replayed, stamp, fold)] }),
    undo: async (...args) => ({ append: [undoRecord(replayed, stamp, ...args)] }),
  };
}
