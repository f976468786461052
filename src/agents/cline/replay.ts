// Rebuilds history and context from the transcript and the side files that have stood for its start.
import { count, instant, type Json, object, objects } from "../../core/json.ts";
import type { Entry } from "../../core/session/message.ts";
import { readMark, Timeline } from "../../core/session/transcript.ts";
import { type ClineMessage, readMessages, readPromptTokens } from "./messages.ts";
import { fits, idOf } from "./side-file.ts";

const LONGEST_STEP_MS = 3_600_000;

export class Replay {
  readonly timeline = new Timeline();
  readonly messages: Json[];
  readonly states: Json[];
  /** The side file that each compaction took the place of, by the compaction's id. */
  readonly replaced = new Map<string, Json | undefined>();
  /** The side file's messages, and the index from which the transcript follows them. */
  head: ClineMessage[] = [];
  from = 0;
  private readonly transcript: ClineMessage[];
  private readonly originals = new Map<string, Entry>();
  private inForce?: Json;
  private played = 0;

  constructor(messages: Json[], states: Json[]) {
    this.messages = messages;
    this.states = states;
    this.transcript = readMessages(messages, "message");
    // If the newest no longer fits, Cline sends the whole transcript, whatever came before.
    const newest = states.at(-1) ?? {};
    if (fits(newest, messages) || readMark(newest.foldcheck)?.undoes) for (const state of states) this.take(state);
    this.playTo(messages.length);
  }

  /** The messages that Cline would send. */
  get sent(): ClineMessage[] {
    return [...this.head, ...this.transcript.slice(this.from, this.played)];
  }

  private playTo(end: number): void {
    for (const { message, entries } of this.transcript.slice(this.played, end)) {
      for (const entry of entries) {
        if (entry.role === "assistant") entry.promptTokens = readPromptTokens(message);
        this.originals.set(entry.id, entry);
        this.timeline.add(entry);
      }
      this.played++;
    }
  }

  private take(state: Json): void {
    const mark = readMark(state.foldcheck);
    const isUsed = fits(state, this.messages);
    if (!isUsed && !mark?.undoes) return;
    const id = mark?.id ?? idOf(state);
    this.from = isUsed ? count(state.source_message_count) : 0;
    this.playTo(Math.max(this.from, count(object(state.foldcheck).writtenAfter)));
    if (mark) this.playReplyInFlight(instant(state.updated_at) ?? 0);
    // An undo brings back the entries of the side file that it restores, ids and all.
    const restored = mark?.undoes && this.replaced.get(mark.undoes);
    const standing = restored || state;
    this.head = readMessages(isUsed ? objects(state.messages) : [], idOf(standing)).map(({ message, entries }) => ({
      message,
      entries: entries.map((entry) => this.originalOf(entry)),
    }));
    this.replaced.set(id, this.inForce);
    this.inForce = isUsed ? standing : undefined;
    const context = this.sent.flatMap(({ entries }) => entries);
    const summary = context.find((entry) => entry.isSummary)?.content ?? "";
    this.timeline.replace({ id, line: this.played, time: instant(state.updated_at), summary, mark }, context);
  }

  /** Our plug-in takes a change in mid-turn. The reply to a request that had left by then is stored later, but came before. */
  private playReplyInFlight(changed: number): void {
    const reply = this.messages.findIndex(({ role }, at) => at >= this.played && role === "assistant");
    const { role, ts } = this.messages[reply - 1] ?? {};
    const waited = changed - count(ts);
    if (role === "user" && waited >= 0 && waited < LONGEST_STEP_MS) this.playTo(reply + 1);
  }

  /** Cline may shorten a message that it keeps. */
  private originalOf(copy: Entry): Entry {
    const original = this.originals.get(copy.id);
    return original?.content === copy.content ? original : { ...copy, line: original?.line ?? this.played };
  }
}
