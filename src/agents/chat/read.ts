import { isUtf8 } from "node:buffer";
import { basename } from "node:path";
import * as v from "valibot";
import { InputError } from "../../core/errors.ts";
import { type Json, object, text } from "../../core/json.ts";
import type { Entry } from "../../core/session/message.ts";
import { type Mark, readMark, Timeline } from "../../core/session/transcript.ts";
import { readDocument } from "../../files/paths.ts";
import { Store } from "../../files/store.ts";
import type { Fold, Session, Source } from "../agent.ts";
import { withTools } from "../tools/reader.ts";
import { type ChatLog, type LogItem, parseLog, separatorOf } from "./document.ts";
import { entryOf, messageIn } from "./messages.ts";
import { chatTools } from "./tools.ts";

/** A log as it was before a fold. Its key is the summary, so the log itself needs no field of ours. */
const OriginalSchema = v.object({
  file: v.string(),
  mark: v.custom<Mark>((mark) => !!readMark(mark)),
  time: v.number(),
  source: v.string(),
  /** The part of `source` that the fold took out, and the text that it put there. */
  start: v.number(),
  end: v.number(),
  inserted: v.string(),
  /** How many messages the fold kept. */
  kept: v.number(),
});
type Original = v.InferOutput<typeof OriginalSchema>;

const originals = new Store("originals", OriginalSchema);

/** A second log with the very same summary has its original under this key. */
const keyFor = (file: string, summary: string): string => `${file}\n${summary}`;

const originalOf = async (file: string, summary: string): Promise<Original | undefined> =>
  (await originals.get(keyFor(file, summary))) ?? originals.get(summary);

interface Parsed {
  log: ChatLog;
  items: Map<Entry, LogItem>;
  original?: Original;
  partial: boolean;
}

/** Replays a log after the originals that it was folded from. Ids count messages from the oldest original on. */
async function replay(source: string, file: string, timeline: Timeline, seen: Set<string>): Promise<Parsed> {
  const log = await parseLog(source, file);
  const items = new Map<Entry, LogItem>();
  let inPrefix = true;
  for (const item of log.items) {
    const entry = entryOf(item.value, "", item.line, inPrefix);
    if (entry) items.set(entry, item);
    inPrefix &&= !entry || !!entry.isPrefix;
  }
  const entries = [...items.keys()];
  const at = entries.findIndex((entry) => !entry.isPrefix);
  const summary = entries[at]?.isSummary ? entries[at] : undefined;
  const original = summary && !seen.has(summary.content) ? await originalOf(file, summary.content) : undefined;
  let partial = !!summary;
  let added = entries;
  if (summary && original) {
    ({ partial } = await replay(original.source, file, timeline, seen.add(summary.content)));
    const before = timeline.context;
    const after = entries.slice(0, at + 1 + original.kept);
    after.forEach((entry, index) => {
      const same = index < at ? before[index] : before[before.length - original.kept + index - at - 1];
      entry.id = index === at ? original.mark.id : (same?.id ?? `${original.mark.id}:kept:${index}`);
    });
    const { mark, time } = original;
    timeline.replace({ id: mark.id, line: summary.line, time, summary: summary.content, mark }, after);
    added = entries.slice(after.length);
  }
  added.forEach((entry, index) => {
    entry.id = `${original?.mark.id ?? ""}:${index}`;
    timeline.add(entry);
  });
  return { log, items, original, partial };
}

export async function read({ file }: Source): Promise<Session> {
  const bytes = await readDocument(file);
  const timeline = new Timeline();
  const summaries = new Set<string>();
  const parsed = await replay(bytes.toString(), file, timeline, summaries);
  const { log, items, partial } = parsed;
  if (!items.size && log.items.length) throw new InputError(`${file} is not a session: it holds no chat messages.`);
  if (!items.size && log.broken.length) {
    throw new InputError(`${file} is not a session: line ${log.broken[0]} is not one JSON record, nor is any other.`);
  }
  const oddRoles = log.items.filter(({ value }) => (value.role ?? object(value.message).role) && !messageIn(value));
  const models = log.items.map(({ value }) => text(value.model));
  return {
    ...withTools(timeline.finish(partial), chatTools),
    file,
    id: basename(file),
    model: models.findLast(Boolean),
    span: { start: 0, end: bytes.length },
    broken: [...log.broken, ...oddRoles.map(({ line }) => line)].sort((a, b) => a - b),
    readOnly: whyReadOnly(bytes, log),
    async fold(fold) {
      if (!summaries.has(fold.summary)) return { replace: await folded(parsed, file, fold) };
      throw new InputError("An earlier compaction of this log has the very same summary. Change a word of this one.");
    },
    undo: async () => ({ replace: await restored(parsed, file) }),
  };
}

function whyReadOnly(bytes: Buffer, { items }: ChatLog): string | undefined {
  if (!isUtf8(bytes)) return "This log is not valid UTF-8, so rewriting it would change its text.";
  const linked = items.find(({ value }) => value.parentId || value.parentUuid);
  return (
    linked &&
    `The record at line ${linked.line} names a parent, as in an agent's session that has lost its first line. Rewriting it as a plain log would break those links.`
  );
}

async function folded({ log, items }: Parsed, file: string, { cut, summary, mark }: Fold): Promise<string> {
  const removed = [...items].slice(0, cut).flatMap(([entry, item]) => (entry.isPrefix ? [] : item));
  const [first, last] = [removed[0], removed.at(-1)];
  if (!first || !last) return log.source;
  const { source } = log;
  // Whatever lies among the folded messages and is not one stays in the file.
  const others = removed.flatMap((item, index) => {
    const gap = source.slice(removed[index - 1]?.end ?? item.start, item.start).trim();
    return (log.isLines ? gap : gap.replace(/^,|,$/g, "").trim()) || [];
  });
  const inserted = [JSON.stringify(summaryItem(last.value, summary)), ...others].join(separatorOf(log));
  const kept = items.size - cut;
  const owner = (await originals.get(summary))?.file ?? file;
  await originals.put(owner === file ? summary : keyFor(file, summary), {
    file,
    mark,
    time: Date.now(),
    source,
    start: first.start,
    end: last.end,
    inserted,
    kept,
  });
  return source.slice(0, first.start) + inserted + source.slice(last.end);
}

/** The summary in the shape of the log's own items. */
function summaryItem(like: Json, content: string): Json {
  const message = { role: "user", content };
  if (messageIn(like) === like) return message;
  const { usage: _, ...envelope } = like;
  return { ...envelope, message };
}

async function restored({ log, items, original }: Parsed, file: string): Promise<string> {
  const summary = [...items].find(([entry]) => entry.isSummary)?.[1];
  if (!original || !summary) return log.source;
  const { source, start, end, inserted } = original;
  const head = log.source.slice(0, summary.start);
  if (log.source.startsWith(inserted, summary.start)) {
    return head + source.slice(start, end) + log.source.slice(summary.start + inserted.length);
  }
  // The log's program has saved it again in its own style, so only the summary is swapped.
  const removed = (await parseLog(source, file)).items
    .filter((item) => item.start >= start && item.end <= end && messageIn(item.value))
    .map((item) => source.slice(item.start, item.end));
  return head + removed.join(separatorOf(log)) + log.source.slice(summary.end);
}
