import { isUtf8 } from "node:buffer";
import { basename } from "node:path";
import { InputError } from "../../core/errors.ts";
import { text } from "../../core/json.ts";
import { Timeline } from "../../core/session/transcript.ts";
import { readDocument } from "../../files/documents.ts";
import type { Session, Source } from "../agent.ts";
import { type ChatLog, parseLog } from "./document.ts";
import { messagesOf, replay } from "./history.ts";
import { folded, restored } from "./write.ts";

/** Fields that together mark a header or a record of Cline, Gemini CLI, Claude Code, Qwen Code, Pi or Codex. */
const AGENT_FIELDS = [
  ["sessionId", "agent", "version"],
  ["sessionId", "projectHash"],
  ["parentUuid", "uuid"],
  ["parentId", "type", "id"],
  ["payload", "type", "timestamp"],
];
const AGENT_FILE =
  /[\\/](?:\.(?:claude|qwen)[\\/]projects|\.codex[\\/]sessions|\.gemini[\\/]tmp|\.pi[\\/]agent|\.copilot[\\/]session-state|\.cline[\\/]data)[\\/]|[\\/]api_conversation_history\.json$|[\\/]([^\\/]+)[\\/]\1\.messages\.json$/;

export async function read({ file }: Source): Promise<Session> {
  const bytes = await readDocument(file);
  const source = bytes.toString();
  const log = await parseLog(source, file);
  const messages = messagesOf(log);
  const odd = messages.find((message) => message.unreadable);
  const unreadable = odd && `The message at line ${odd.line} has ${odd.unreadable}, which Foldcheck cannot read.`;
  if (!messages.some(({ entries }) => entries.length)) {
    if (unreadable) throw new InputError(`${file} is not a session. ${unreadable}`);
    if (log.items.length) throw new InputError(`${file} is not a session: it holds no chat messages.`);
    if (log.broken.length) {
      throw new InputError(`${file} is not a session: line ${log.broken[0]} is not one JSON record, nor is any other.`);
    }
  }

  const timeline = new Timeline();
  const summaries = new Set<string>();
  const inForce = await replay(messages, file, timeline, summaries);
  const transcript = timeline.finish(false);
  const folds = new Set(transcript.compactions.map(({ id }) => id));
  const oddRoles = messages.flatMap(({ entries, line }) => (entries.length ? [] : line));
  return {
    ...transcript,
    partial: transcript.history.some((entry) => entry.isSummary && !folds.has(entry.id)),
    file,
    id: basename(file),
    model: log.items.map(({ value }) => text(value.model)).findLast(Boolean),
    span: { start: 0, end: bytes.length },
    broken: [...log.broken, ...oddRoles].sort((a, b) => a - b),
    readOnly: whyReadOnly(file, isUtf8(bytes), log) ?? unreadable,
    unknownShape: unreadable,
    async fold(fold) {
      if (!summaries.has(fold.summary)) return { replace: await folded(log, messages, file, fold) };
      throw new InputError("An earlier compaction of this log has the very same summary. Change a word of this one.");
    },
    undo: async (_compaction, mark) => ({
      replace: inForce ? await restored(log, messages, inForce, file, mark) : source,
    }),
  };
}

function whyReadOnly(file: string, isText: boolean, { items, document }: ChatLog): string | undefined {
  if (!isText) return "This log is not valid UTF-8, so rewriting it would change its text.";
  const linked = items.find(({ value }) => value.parentId || value.parentUuid);
  if (linked) {
    return `The record at line ${linked.line} names a parent, as in an agent's session that has lost its first line. Rewriting it as a plain log would break those links.`;
  }
  const records = [document ?? {}, ...items.map(({ value }) => value)];
  const field = AGENT_FIELDS.find((names) => records.some((record) => names.every((name) => name in record)));
  if (field || AGENT_FILE.test(file)) {
    const sign = field
      ? `has the field ${field.map((name) => `"${name}"`).join(" beside ")}`
      : "has the name or the place";
    return `This file ${sign} of an agent's own session, in a form that Foldcheck does not know, so it is never rewritten.`;
  }
  return undefined;
}
