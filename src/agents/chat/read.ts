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

/** The bytes are not kept, since a log can be large. */
async function readSource(file: string) {
  const bytes = await readDocument(file);
  return { source: bytes.toString(), size: bytes.length, isText: isUtf8(bytes) };
}

export async function read({ file }: Source): Promise<Session> {
  const { source, size, isText } = await readSource(file);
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
    span: { start: 0, end: size },
    broken: [...log.broken, ...oddRoles].sort((a, b) => a - b),
    readOnly: whyReadOnly(isText, log) ?? unreadable,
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

function whyReadOnly(isText: boolean, { items }: ChatLog): string | undefined {
  if (!isText) return "This log is not valid UTF-8, so rewriting it would change its text.";
  const linked = items.find(({ value }) => value.parentId || value.parentUuid);
  return (
    linked &&
    `The record at line ${linked.line} names a parent, as in an agent's session that has lost its first line. Rewriting it as a plain log would break those links.`
  );
}
