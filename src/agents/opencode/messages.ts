// The entries that one of OpenCode's messages stands for.
import { count, type Json, object, objects, text } from "../../core/json.ts";
import { type Entry, type EntryPlace, tokensIn } from "../../core/session/message.ts";
import type { JobEnding } from "../../core/session/tool-use.ts";
import { blockText, withoutPastedSummary } from "../../core/session/wrapper.ts";
import { type Extras, makeEntryWith, readAttachment } from "../content.ts";
import { noteAnswers } from "../questions.ts";

export interface MessageRow {
  id: string;
  time: number;
  info: Json;
  parts: Json[];
}

const FEEDBACK = /^(?:Error: )?The user rejected permission .*? following feedback: (.+)/s;
/** Those that are not read here are bookkeeping, which no model is sent. */
const KNOWN_PARTS =
  /^(?:text|reasoning|tool|file|compaction|subtask|agent|step-start|step-finish|snapshot|patch|retry)$/;
/** A text file or a folder is also put in as a synthetic text, and only that is sent. */
const INLINED = ["text/plain", "application/x-directory"];

export const filterParts = (parts: Json[], type: string): Json[] => parts.filter((part) => part.type === type);
export const joinTexts = (parts: Json[]): string => parts.flatMap((part) => text(part.text) || []).join("\n");

const readFiles = (files: Json[]) =>
  files
    .filter(({ mime }) => !INLINED.includes(text(mime)))
    .map((file) => readAttachment({ ...file, mediaType: file.mime, url: file.url ?? file.uri }));

const readExtras = (parts: Json[]): Extras => ({
  attachments: readFiles(filterParts(parts, "file")),
  thinkingTokens: tokensIn(joinTexts(filterParts(parts, "reasoning"))),
  unknown: parts.filter(({ type }) => !KNOWN_PARTS.test(text(type))),
});

/** What the text that the agent added to a message is, where that is known. */
function classifyAdded(added: Json[]): Pick<Entry, "kind" | "name" | "body"> {
  const skills = added.filter(({ skill }) => skill);
  if (skills.length) {
    return { kind: "instructions", name: skills.map(({ skill }) => skill).join(", "), body: joinTexts(skills) };
  }
  const report = blockText(joinTexts(added), "task_result").trim();
  return report ? { kind: "report", body: report } : {};
}

function readPrompt(place: EntryPlace, { info, parts }: MessageRow): Entry[] {
  const subtasks = filterParts(parts, "subtask").map(({ prompt }) => ({ text: prompt, synthetic: true }));
  const texts: Json[] = [...filterParts(parts, "text").filter((part) => !part.ignored), ...subtasks];
  const own = texts.filter((part) => !part.synthetic);
  const extras = readExtras(parts);
  if (!texts.length && !extras.attachments?.length && !extras.unknown?.length) return [];
  const typed = own.length || extras.attachments?.length ? withoutPastedSummary(joinTexts(own).trim()) : undefined;
  const added = classifyAdded(texts.filter((part) => part.synthetic));
  const endings = info.ending ? [info.ending as JobEnding] : undefined;
  const isPrefix = info.isSystem === true || undefined;
  return [
    makeEntryWith({ ...place, ...added, role: "user", content: joinTexts(texts), typed, isPrefix, endings }, extras),
  ];
}

function readReply(place: EntryPlace, { info, parts }: MessageRow): Entry {
  const { input, output, cache } = object(info.tokens);
  const [cacheRead, cacheWrite] = [count(object(cache).read), count(object(cache).write)];
  const promptTokens = count(input) + cacheRead + cacheWrite || undefined;
  const error = object(info.error);
  const reason = text(object(error.data).message ?? error.message);
  const isAborted = /abort/i.test(text(error.name ?? error.type));
  const content = joinTexts(filterParts(parts, "text"));
  const toolCalls = filterParts(parts, "tool").map((part) => ({
    id: text(part.callID),
    name: text(part.tool),
    args: object(part.state).input,
  }));
  const hasFailed = reason && !isAborted && !content && !toolCalls.length;
  return makeEntryWith(
    {
      ...place,
      ...(hasFailed && { kind: "provider-error", body: reason }),
      role: "assistant",
      content,
      toolCalls,
      isError: !!info.error,
      promptTokens,
      usage:
        promptTokens && cache ? { model: text(info.modelID), cacheRead, cacheWrite, output: count(output) } : undefined,
    },
    readExtras(parts),
  );
}

function readResult(place: EntryPlace, part: Json): Entry {
  const state = object(part.state);
  const content = text(state.output) || text(state.error);
  const { exit } = object(state.metadata);
  const { name, id } = object(state.input);
  const isStopped = object(state.metadata).interrupted === true || state.error === "Tool execution aborted";
  const isSkill = part.tool === "skill" && state.status === "completed";
  const result = makeEntryWith(
    {
      ...place,
      ...(isSkill && { kind: "instructions", name: text(name ?? id) }),
      ...(isStopped && { outcome: { status: "stopped" as const } }),
      role: "tool",
      content,
      isError: state.status === "error" || count(exit) > 0,
      exitCode: typeof exit === "number" ? exit : undefined,
      toolCallId: text(part.callID),
      typed: FEEDBACK.exec(text(state.error))?.[1],
    },
    { attachments: readFiles(objects(state.attachments)) },
  );
  noteAnswers(result, { name: text(part.tool), args: state.input }, state.metadata);
  return result;
}

/** One message holds a reply, its calls and their results. `cleared` gains the ids of the results that were pruned. */
export function readEntries(place: EntryPlace, row: MessageRow, cleared: Set<string>): Entry[] {
  if (row.info.role === "user") return readPrompt(place, row);
  const results = filterParts(row.parts, "tool").flatMap((part, index) => {
    const { status, time } = object(part.state);
    if (status !== "completed" && status !== "error") return [];
    const id = `${place.id}:${index}`;
    if (object(time).compacted) cleared.add(id);
    return readResult({ ...place, id }, part);
  });
  return [readReply(place, row), ...results];
}
