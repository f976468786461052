// Rebuilds a log's history by putting back what each summary replaced. All else is taken from the log as it is now,
// so what its program has edited or deleted since stays so.
import type { Entry } from "../../core/session/message.ts";
import type { Timeline } from "../../core/session/transcript.ts";
import { type ChatLog, type LogItem, parseLog } from "./document.ts";
import { MessageReader, type ReadItem } from "./messages.ts";
import { type Original, originalsAt, originalsWith, traceRewrite } from "./originals.ts";

export interface LogMessage extends LogItem, ReadItem {
  log: ChatLog;
}

/** A fold that is in force. */
export interface FoundFold {
  original: Original;
  /** The log as it was. */
  log: ChatLog;
  /** The message that holds the summary now, and the one that the fold wrote. */
  holder: LogMessage;
  written: LogMessage;
  /** What goes in the summary's place. System messages that stayed in the log move back among these. */
  restored: LogMessage[];
  /** How many of the messages after the summary were there at the time. */
  kept: number;
  /** How much the summary is like the written one, up to 1. */
  likeness: number;
}

/** How alike an edited summary must be to the written one: if the kept messages agree too, and if they do not. */
const ALIKE = { withTail: 0.3, alone: 0.8 };

/** A saved request has its instructions beside its list. They count as a system message that has no place in it. */
function instructionsOf({ document = {} }: ChatLog): LogItem[] {
  const content = document.system ?? document.instructions ?? document.systemInstruction ?? document.system_instruction;
  return content ? [{ value: { role: "system", content }, line: 1, start: 0, end: 0 }] : [];
}

export function messagesOf(log: ChatLog): LogMessage[] {
  const reader = new MessageReader();
  return [...instructionsOf(log), ...log.items]
    .map((item) => ({ ...item, ...reader.read(item.value, item.line), log }))
    .filter(({ entries, unreadable }) => entries.length || unreadable);
}

export const isSystem = ({ entries }: LogMessage): boolean => !!entries[0]?.isPrefix;
export const textOf = ({ entries }: LogMessage): string => entries.map((entry) => entry.content).join("\n");
const summaryIn = ({ entries }: LogMessage): Entry | undefined => entries.find((entry) => entry.isSummary);
const entriesIn = (messages: LogMessage[]): Entry[] => messages.flatMap(({ entries }) => entries);

/** A reply with recorded usage is known by that, so its usage stays stale even if its text is edited. */
const keyOf = (message: LogMessage): string =>
  `${message.entries[0]?.promptTokens ?? textOf(message)} ${message.entries[0]?.toolCalls?.[0]?.id}`;

const wordsOf = (text: string): string[] => text.split(/\s+/).filter(Boolean);

/** The share of the written summary's word pairs that the present one still has. */
function measureLikeness(written: string, present: string): number {
  if (written === present) return 1;
  const pairs = (text: string) => wordsOf(text).map((word, index, words) => `${words[index - 1]} ${word}`);
  const [before, now] = [new Set(pairs(written)), new Set(pairs(present))];
  return [...before].filter((pair) => now.has(pair)).length / (before.size + 1);
}

/** The summary as the fold wrote it, which may stand among other records. */
async function writtenBy({ inserted, file }: Original, { isLines }: ChatLog): Promise<LogMessage | undefined> {
  const messages = inserted ? messagesOf(await parseLog(isLines ? inserted : `[${inserted}]`, file)) : [];
  return messages.find((message) => message.entries.length && !isSystem(message));
}

async function match(original: Original, messages: LogMessage[], holder: LogMessage): Promise<FoundFold | undefined> {
  const log = await parseLog(original.source, original.file);
  const written = await writtenBy(original, log);
  if (!written) return undefined;
  const at = messages.indexOf(holder);
  const before = messagesOf(log);
  const tail = before.filter(({ start }) => start >= original.end);
  const keys = new Set(tail.map(keyOf));
  const kept = messages.slice(at + 1, at + 1 + tail.length).findLastIndex((each) => keys.has(keyOf(each))) + 1;

  const stayed = messages.slice(0, at).filter((message) => isSystem(message) && message.end);
  const restored = before
    .filter(({ start, end, entries }) => start >= original.start && end <= original.end && entries.length)
    .reverse()
    .flatMap((message) => {
      if (!original.keptSystem || !isSystem(message)) return message;
      const index = stayed.findLastIndex((each) => textOf(each) === textOf(message));
      return index < 0 ? [] : stayed.splice(index, 1);
    })
    .reverse();
  const likeness = measureLikeness(summaryIn(written)?.content ?? "", summaryIn(holder)?.content ?? "");
  return { original, log, holder, written, restored, kept, likeness };
}

/**
 * Two logs can be given the same summary, and can change places. So of the folds that fit best, one is chosen only if
 * it wrote this very file, if it alone was made at this path and not undone since, or if all took out the same.
 */
async function chooseCertain(folds: FoundFold[], file: string): Promise<FoundFold | undefined> {
  const ranked = folds.sort((a, b) => b.likeness - a.likeness || b.kept - a.kept || b.original.time - a.original.time);
  const best = ranked.filter(({ likeness, kept }) => likeness === ranked[0]?.likeness && kept === ranked[0].kept);
  const traces = await Promise.all(best.map(({ original }) => traceRewrite(original, file)));
  const here = best.filter(({ original }) => original.file === file);
  const isUnanimous = (some: FoundFold[]) =>
    new Set(some.map(({ original: { source, start, end } }) => source.slice(start, end))).size === 1;
  const inForce = here.filter((fold) => !traces[best.indexOf(fold)]?.isUndone);
  return best.find((_, at) => traces[at]?.isSameFile) ?? [inForce, here, best].find(isUnanimous)?.[0];
}

/** The fold that a summary stands for, if that is certain. */
async function findFold(messages: LogMessage[], holder: LogMessage, file: string, seen: Set<string>) {
  const head = new Set(
    messages.slice(0, messages.indexOf(holder)).flatMap((each) => (isSystem(each) ? [] : keyOf(each))),
  );
  const fitting: FoundFold[] = [];
  for (const originals of [originalsWith(summaryIn(holder)?.content ?? "", file), originalsAt(file)]) {
    for await (const original of originals) {
      const fold = await match(original, messages, holder);
      if (!fold || seen.has(textOf(fold.written)) || fold.likeness < (fold.kept ? ALIKE.withTail : ALIKE.alone))
        continue;
      // In mid-conversation, a summary of another log or of messages that are still here has only been pasted.
      const isHere = fold.restored.every((each) => isSystem(each) || head.has(keyOf(each)));
      if (head.size && (isHere || (!fold.kept && original.file !== file))) continue;
      fitting.push(fold);
    }
    if (fitting.length) break;
  }
  return chooseCertain(fitting, file);
}

/** The lines that someone has added to a summary in the log. */
function addedLines(written: string, present: string): string[] {
  const known = wordsOf(written).join(" ");
  return present.split("\n").flatMap((line) => (known.includes(wordsOf(line).join(" ")) ? [] : line.trim()));
}

/** Replays the messages and gives the newest fold in force. `seen` collects the summaries of all folds. */
export async function replay(messages: LogMessage[], file: string, timeline: Timeline, seen: Set<string>) {
  let count = 0;
  const add = (added: LogMessage[]) => {
    for (const entry of entriesIn(added)) timeline.add(Object.assign(entry, { id: `:${count++}` }));
  };

  async function visit(list: LogMessage[]): Promise<FoundFold | undefined> {
    let fold: FoundFold | undefined;
    for (const holder of list.filter(summaryIn)) fold ??= await findFold(list, holder, file, seen);
    const summary = fold && summaryIn(fold.holder);
    if (!fold || !summary) return void add(list);

    const { holder, written, restored, kept, original } = fold;
    seen.add(textOf(written));
    const at = list.indexOf(holder);
    const isUntouched = textOf(written) === textOf(holder);
    if (isUntouched) holder.entries = [Object.assign(summary, { content: textOf(holder) })];
    const beside = { ...holder, entries: holder.entries.filter((entry) => entry !== summary) };
    const head = list.slice(0, at).filter((message) => !restored.includes(message));
    await visit([...head, ...restored, beside, ...list.slice(at + 1, at + 1 + kept)]);

    const added = addedLines(textOf(written), summary.content);
    const mark = { ...original.mark, ...(added.length && { supplied: [...(original.mark.supplied ?? []), ...added] }) };
    summary.id = mark.id;
    const record = { id: mark.id, line: summary.line, time: original.time, summary: summary.content, mark };
    timeline.replace(record, entriesIn(list.slice(0, at + 1 + kept)));
    add(list.slice(at + 1 + kept));
    return fold;
  }
  return visit(messages);
}
