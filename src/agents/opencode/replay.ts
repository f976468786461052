// Rebuilds history and context from OpenCode's messages and their parts.
import { count, type Json, list, object, text } from "../../core/json.ts";
import {
  type Entry,
  type EntryPlace,
  IMAGE_TOKENS,
  makeEntry,
  sumTokens,
  tokensIn,
} from "../../core/session/message.ts";
import { Timeline, type Transcript } from "../../core/session/transcript.ts";
import { withoutPastedSummary } from "../../core/session/wrapper.ts";
import { noteAnswers } from "../questions.ts";

export interface MessageRow {
  id: string;
  time: number;
  info: Json;
  parts: Json[];
}

const CLEARED = "[Old tool result content cleared]";
const FEEDBACK = /^(?:Error: )?The user rejected permission .*? following feedback: (.+)/s;

const ofType = (parts: Json[], type: string): Json[] => parts.filter((part) => part.type === type);
const joined = (parts: Json[]): string => parts.flatMap((part) => text(part.text) || []).join("\n");

const shortened = (entry: Entry, limit: number): Entry =>
  limit && entry.role === "tool" ? makeEntry({ ...entry, content: entry.content.slice(0, limit) }) : entry;

/** A database has no lines, so an entry's `line` is its message's place in the session. */
export function replay(rows: MessageRow[]): Transcript {
  const timeline = new Timeline();
  const indexOf = new Map(rows.map(({ id }, index) => [id, index]));
  const sent: Entry[][] = [];
  const cleared = new Set<string>();

  for (const [index, { id, time, info, parts }] of rows.entries()) {
    const place = { id, line: index + 1, time };
    const isSummary = info.role === "assistant" && info.summary === true;
    const entries = isSummary
      ? []
      : info.role === "user"
        ? promptOf(place, parts)
        : stepOf(place, info, parts, cleared);
    sent.push(entries);
    for (const entry of entries) timeline.add(entry);

    const markerAt = indexOf.get(text(info.parentID)) ?? -1;
    const [marker] = isSummary && info.finish && !info.error ? ofType(rows[markerAt]?.parts ?? [], "compaction") : [];
    if (!marker) continue;
    const summary = makeEntry({ ...place, role: "user", content: joined(ofType(parts, "text")), isSummary: true });
    const tail = sent.slice(indexOf.get(text(marker.tail_start_id)) ?? markerAt).flat();
    const kept = tail.map((entry) => shortened(entry, count(marker.outputLimit)));
    timeline.replace({ ...place, summary: info.isEncrypted ? null : summary.content }, [summary, ...kept]);
  }
  const transcript = timeline.finish(false);
  // Pruned output stays in the database, and so in the history, but is no longer sent.
  const pruned = (entry: Entry) => (cleared.has(entry.id) ? makeEntry({ ...entry, content: CLEARED }) : entry);
  const context = transcript.context.map(pruned);
  const newest = transcript.stretches.at(-1)?.samples.at(-1);
  if (newest && cleared.size) {
    // The newest prompt was very likely sent after the pruning, so it must not be subtracted again.
    newest.estimated = sumTokens(
      context.slice(
        0,
        context.findIndex(({ id }) => id === newest.entryId),
      ),
    );
  }
  return { ...transcript, context };
}

function promptOf(place: EntryPlace, parts: Json[]): Entry[] {
  const texts = ofType(parts, "text").filter((part) => !part.ignored);
  const own = texts.filter((part) => !part.synthetic);
  const images = ofType(parts, "file").filter((part) => text(part.mime).startsWith("image/")).length;
  if (!texts.length && !images) return [];
  const typed = own.length || images ? withoutPastedSummary(joined(own).trim()) : undefined;
  return [makeEntry({ ...place, role: "user", content: joined(texts), typed }, images * IMAGE_TOKENS)];
}

/** One message holds a reply, its calls and their results. */
function stepOf(place: EntryPlace, info: Json, parts: Json[], cleared: Set<string>): Entry[] {
  const { input, cache } = object(info.tokens);
  const tools = ofType(parts, "tool");
  const reply = makeEntry(
    {
      ...place,
      role: "assistant",
      content: joined(ofType(parts, "text")),
      toolCalls: tools.map((part) => ({
        id: text(part.callID),
        name: text(part.tool),
        args: object(part.state).input,
      })),
      isError: !!info.error,
      promptTokens: count(input) + count(object(cache).read) + count(object(cache).write) || undefined,
    },
    tokensIn(joined(ofType(parts, "reasoning"))),
  );
  const results = tools.flatMap((part, index) => {
    const state = object(part.state);
    if (state.status !== "completed" && state.status !== "error") return [];
    const id = `${place.id}:${index}`;
    if (object(state.time).compacted) cleared.add(id);
    const content = text(state.output) || text(state.error);
    const { exit } = object(state.metadata);
    const exitCode = typeof exit === "number" ? exit : undefined;
    const isError = state.status === "error" || count(exit) > 0;
    const typed = FEEDBACK.exec(text(state.error))?.[1];
    const fields = { ...place, id, content, isError, exitCode, toolCallId: text(part.callID), typed };
    const result = makeEntry({ ...fields, role: "tool" }, list(state.attachments).length * IMAGE_TOKENS);
    noteAnswers(result, { name: text(part.tool), args: state.input }, state.metadata);
    return result;
  });
  return [reply, ...results];
}
