// The text of a plain log after a fold or an undo. Whatever is not folded keeps its very characters.
import { InputError } from "../../core/errors.ts";
import { type Json, object } from "../../core/json.ts";
import { tokensIn } from "../../core/session/message.ts";
import type { Mark } from "../../core/session/transcript.ts";
import type { Fold } from "../agent.ts";
import { type ChatLog, separatorOf } from "./document.ts";
import { type FoundFold, isSystem, type LogMessage, textOf } from "./history.ts";
import { storeOriginal } from "./originals.ts";
import { callShapeOf, messageLike, nested, shapeOf, summaryLike } from "./shapes.ts";

const OTHER_SHAPE =
  "This log's messages have been saved in another shape since the compaction, and the folded tool calls or " +
  "attachments cannot be put into it. `foldcheck originals` gives the log as it was.";

const sourceOf = ({ log, start, end }: LogMessage): string => log.source.slice(start, end);

/** Whatever lies among these messages and is not one of them. */
function between({ source, isLines }: ChatLog, messages: LogMessage[]): string[] {
  return messages.flatMap(({ start }, index) => {
    const gap = source.slice(messages[index - 1]?.end ?? start, start).trim();
    return (isLines ? gap : gap.replace(/^,|,$/g, "").trim()) || [];
  });
}

export async function folded(log: ChatLog, messages: LogMessage[], file: string, { cut, summary, mark }: Fold) {
  let passed = 0;
  const older = messages.filter(({ entries }) => {
    passed += entries.length;
    return passed <= cut;
  });
  const replaced = older.filter((message) => !isSystem(message));
  const [first, last] = [replaced[0], replaced.at(-1)];
  if (!first || !last) return log.source;
  const span = older.slice(older.indexOf(first), older.indexOf(last) + 1);
  const item = summaryLike(
    replaced.map(({ value }) => value),
    summary,
  );
  const inserted = [...span.filter(isSystem).map(sourceOf), JSON.stringify(item), ...between(log, span)].join(
    separatorOf(log),
  );
  const { source } = log;
  const [start, end, kept] = [first.start, last.end, messages.length - older.length];
  await storeOriginal(summary, { file, mark, time: Date.now(), source, start, end, inserted, kept, keptSystem: true });
  return source.slice(0, start) + inserted + source.slice(end);
}

/** A folded message in the shape that the log has now, if its program has changed that. */
function reshaped(message: LogMessage, { holder, written }: FoundFold): Json {
  const [was, is] = [shapeOf(written.value), shapeOf(holder.value)];
  if (was.form === is.form) {
    if (was.isNested === is.isNested) return message.value;
    return is.isNested ? nested(holder.value, message.value) : object(message.value.message);
  }
  const [only, ...more] = message.entries;
  const isText = only && only.tokens === tokensIn(only.content) && only.role !== "tool" && !more.length;
  if (isText) return messageLike(holder.value, only.role, only.content);
  throw new InputError(OTHER_SHAPE);
}

/** Whether these kept messages now hold their calls in a way that the log did not use before the fold. */
function hasOtherCalls(messages: LogMessage[], { log, restored }: FoundFold): boolean {
  const hasCalls = ({ entries }: LogMessage) => entries.some((entry) => entry.toolCalls?.length);
  const earlier = new Set(log.items.map(({ value }) => callShapeOf(value)));
  return restored.some(hasCalls) && messages.some((each) => hasCalls(each) && !earlier.has(callShapeOf(each.value)));
}

export async function restored(log: ChatLog, messages: LogMessage[], fold: FoundFold, file: string, mark: Mark) {
  if (hasOtherCalls(messages.slice(0, messages.indexOf(fold.holder) + 1 + fold.kept), fold))
    throw new InputError(OTHER_SHAPE);
  const { original, holder, written } = fold;
  const { source } = log;
  const { inserted } = original;
  const from = holder.start - inserted.indexOf(sourceOf(written));
  const isSameLayout = log.isLines === fold.log.isLines && (!log.isLines || separatorOf(log) === separatorOf(fold.log));
  if (isSameLayout && from >= 0 && source.startsWith(inserted, from)) {
    const taken = original.source.slice(original.start, original.end);
    return source.slice(0, from) + taken + source.slice(from + inserted.length);
  }

  // The log's program has saved it again in its own style, so the messages are put back one by one.
  const texts = fold.restored.map((message) => {
    if (message.log === log) return sourceOf(message);
    const value = reshaped(message, fold);
    return value === message.value && log.isLines === fold.log.isLines ? sourceOf(message) : JSON.stringify(value);
  });
  const beside = holder.entries.filter((entry) => !entry.isSummary);
  texts.push(...beside.map(({ content }) => JSON.stringify(messageLike(holder.value, "user", content))));
  if (textOf(holder) !== textOf(written)) {
    // The edited summary is about to go, and exists nowhere else.
    await storeOriginal(mark.id, { file, mark, time: Date.now(), source, start: 0, end: 0, inserted: "", kept: 0 });
  }
  const moved = [...fold.restored.filter((message) => message.log === log), holder].sort((a, b) => a.start - b.start);
  const middle = [...between(log, moved), ...texts].join(separatorOf(log));
  return source.slice(0, moved[0]?.start) + middle + source.slice(holder.end);
}
