// Replays Gemini CLI's log of edits to a list of messages, and finds the compactions among those edits.
import { instant, isObject, type Json, object, objects, strings, text } from "../../core/json.ts";
import { readMark, Timeline, type Transcript } from "../../core/session/transcript.ts";
import { originalsOf } from "../copies.ts";
import { entriesOf, type GeminiMessage, identifyMessage, isOwnAcknowledgement, textOfMessage } from "./messages.ts";

type Replacement = Parameters<Timeline["replace"]>[0];

export class Log {
  /** The lists around each compaction, by its id. */
  private readonly around = new Map<string, { before: GeminiMessage[]; after: GeminiMessage[] }>();
  title?: string;
  model?: string;
  /** An edit of a kind that we do not know. */
  unknownEdit?: string;
  /** Whether Gemini CLI has removed messages since the newest reply. A fragment cannot tell what that left. */
  hasRemoval = false;

  private list = new Map<string, GeminiMessage>();
  private readonly origins = new Map<string, Omit<GeminiMessage, "record">>();
  private readonly timeline = new Timeline();
  /** Ids of entries: those in the history, those that a rewind took back, and the summaries that we wrote. */
  private readonly seen = new Set<string>();
  private readonly abandoned = new Set<string>();
  private readonly ours = new Set<string>();

  get messages(): GeminiMessage[] {
    return [...this.list.values()];
  }

  take(record: Json, line: number): void {
    if (typeof record.$rewindTo === "string") {
      const { messages } = this;
      this.change(messages.slice(0, Math.max(0, [...this.list.keys()].indexOf(record.$rewindTo))));
    } else if (isObject(record.$patch)) {
      this.patch(record.$patch);
    } else if (typeof record.id === "string") {
      this.list.set(record.id, this.store(record, line));
      this.model = text(record.model) || this.model;
      this.hasRemoval &&= !record.tokens;
    } else {
      const fields = isObject(record.$set) ? record.$set : record;
      this.title = text(fields.summary) || this.title;
      if (Array.isArray(fields.messages)) this.setMessages(objects(fields.messages), record, line);
      this.unknownEdit ??= Object.keys(record).find((key) => key.startsWith("$") && key !== "$set");
    }
  }

  /** The list as it would be had this compaction never happened. */
  without(compactionId: string): GeminiMessage[] {
    const { before = [], after = [] } = this.around.get(compactionId) ?? {};
    const known = new Set([...before, ...after].map(({ id }) => id));
    const { messages } = this;
    // What the compaction kept and the list no longer has, a rewind took back.
    const rewound = new Set(after.map(({ id }) => id));
    for (const { id } of messages) rewound.delete(id);
    return [...before.filter(({ id }) => !rewound.has(id)), ...messages.filter(({ id }) => !known.has(id))];
  }

  finish(): Transcript {
    this.catchUp(this.messages);
    if (this.abandoned.size) this.timeline.discard(this.abandoned);
    return this.timeline.finish(false);
  }

  private store(record: Json, line: number): GeminiMessage {
    const origin = this.origins.get(text(record.id)) ?? { id: text(record.id), line };
    this.origins.set(text(record.id), origin);
    return { record, ...origin };
  }

  private setList(messages: GeminiMessage[]): void {
    this.list = new Map(messages.map((message) => [text(message.record.id), message]));
  }

  private patch(patch: Json): void {
    for (const update of [patch, ...objects(patch.updates)]) {
      const message = this.list.get(text(update.id));
      if (message) this.list.set(text(update.id), { ...message, record: updated(message.record, update) });
    }
    if (!patch.removeIds && !patch.orderIds) return;
    const removed = new Set(strings(patch.removeIds));
    const ordered = new Set(strings(patch.orderIds));
    const ids = [...[...this.list.keys()].filter((id) => !ordered.has(id)), ...ordered];
    const next = ids.flatMap((id) => (!removed.has(id) && this.list.get(id)) || []);
    if (removed.size) this.change(next);
    else this.setList(next);
  }

  private setMessages(records: Json[], record: Json, line: number): void {
    const next = records.filter(({ id }) => typeof id === "string").map((message) => this.store(message, line));
    this.model ??= records.map(({ model }) => text(model)).findLast(Boolean);
    const mark = readMark(record.foldcheck);
    if (!mark) return void this.change(next);
    const first = mark.undoes ? undefined : next[0];
    if (first) this.ours.add(first.id);
    const time = instant(object(record.$set).lastUpdated);
    this.replace({ id: mark.id, line, time, summary: first ? textOfMessage(first) : "", mark }, this.messages, next);
    this.hasRemoval = false;
  }

  /** An edit of Gemini CLI's own that drops messages. It is a compaction if it leaves a new summary. */
  private change(next: GeminiMessage[]): void {
    const old = this.messages;
    const staying = new Set(next.map(({ record }) => record.id));
    // It appends the new list, copies included, before it removes the old one.
    const before = old.slice(0, old.findLastIndex(({ record }) => !staying.has(record.id)) + 1);
    const earlier = new Set(before.map(({ record }) => record.id));
    const added = next.filter(({ record, id }) => !earlier.has(record.id) && !this.seen.has(id));
    const gone = before.filter(({ record }) => !staying.has(record.id));
    const pairs = originalsOf(added, gone, identifyMessage);
    const summary = findNewSummary(added, gone, pairs);
    for (const opening of summary ? added.slice(added.indexOf(summary)).slice(0, 2) : []) pairs.delete(opening);
    for (const [copy, { id, line, record }] of pairs) {
      Object.assign(copy, { id, line });
      this.origins.set(text(copy.record.id), { id, line });
      if (record.tokens) copy.record = { ...copy.record, tokens: record.tokens };
    }
    this.hasRemoval = true;
    if (!summary || !gone.length) return void this.setList(next);

    const { id, line, record } = summary;
    // Where the whole list was set at once, the messages that it kept are among the old ones.
    const replaced = old.includes(summary) ? old.slice(0, old.indexOf(summary)) : old;
    this.replace({ id, line, time: instant(record.timestamp), summary: textOfMessage(summary) }, replaced, next);
  }

  private replace(replacement: Replacement, before: GeminiMessage[], after: GeminiMessage[]): void {
    this.catchUp(before);
    const context = entriesOf(after, this.ours);
    for (const { id } of context) this.seen.add(id);
    this.timeline.replace(replacement, context);
    this.around.set(replacement.id, { before, after });
    this.setList(after);
  }

  /** Messages are edited after they are written, so they join the timeline only when their list is final. */
  private catchUp(messages: GeminiMessage[]): void {
    const { timeline, seen } = this;
    const entries = entriesOf(messages, this.ours);
    const current = new Set(entries.map(({ id }) => id));
    for (const { id } of timeline.context) if (!current.has(id)) this.abandoned.add(id);
    for (const id of current) this.abandoned.delete(id);
    timeline.edit(entries.filter(({ id }) => seen.has(id)));
    for (const entry of entries) if (!seen.has(entry.id)) timeline.add(entry);
    for (const id of current) seen.add(id);
    timeline.edit(entries);
  }
}

/** A summary that reads like the one before is new too, if the message that followed that one has been dropped. */
function findNewSummary(
  added: GeminiMessage[],
  gone: GeminiMessage[],
  pairs: Map<GeminiMessage, GeminiMessage>,
): GeminiMessage | undefined {
  const copied = new Set(pairs.values());
  return added.find((message, index) => {
    if (!isOwnAcknowledgement(added[index + 1])) return false;
    const twin = pairs.get(message);
    const next = twin && gone.slice(gone.indexOf(twin) + 2).find(({ record }) => record.type === "gemini");
    return !twin || (!!next && !copied.has(next));
  });
}

function updated(record: Json, { content = record.content, toolCalls }: Json): Json {
  if (!toolCalls || !record.toolCalls) return { ...record, content };
  const changes = objects(toolCalls);
  const calls = objects(record.toolCalls).map((call) => ({ ...call, ...changes.find(({ id }) => id === call.id) }));
  return { ...record, content, toolCalls: calls };
}
