// Cline reads the side file only when it loads a session. Our plug-in follows it on every request, with this.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { count, type Json, object, objects, tryParse } from "../../core/json.ts";
import { sessionsFolder, sideFileOf, transcriptIn } from "./files.ts";
import { SUMMARY_KIND } from "./messages.ts";
import { fits } from "./side-file.ts";

const READ_ATTEMPTS = 5;

/** Cline rewrites its files in place, so one may be caught half written. */
async function readJson(file: string): Promise<Json> {
  for (let attempt = 1; ; attempt++) {
    const value = tryParse(await readFile(file, "utf8").catch(() => "{}"));
    if (value || attempt === READ_ATTEMPTS) return object(value);
    await new Promise((resolve) => setTimeout(resolve, 20 * attempt));
  }
}

const isReply = ({ role }: Json): boolean => role === "assistant";
const isResult = ({ content }: Json): boolean => objects(content).some(({ type }) => type === "tool_result");
const isSummary = ({ metadata }: Json): boolean => object(metadata).kind === SUMMARY_KIND;

/**
 * `held` is what Cline would send: the side file as it was when the session was loaded, then the transcript, then what
 * it has not saved yet. Only a reply is sure to have the same id, and to be one message, both there and in `stored`.
 */
function applySideFile(side: Json, stored: Json[], held: Json[]): Json[] {
  const head = objects(side.messages);
  const from = count(side.source_message_count);
  const places = new Map(stored.map(({ id }, at) => [id, at]));
  const findPlace = (message?: Json): number => (message && isReply(message) ? (places.get(message.id) ?? -1) : -1);
  const joint = held.findIndex((message) => findPlace(message) >= from);
  if (joint >= 0) return [...head, ...stored.slice(from, findPlace(held[joint])), ...held.slice(joint)];

  const last = held.findLastIndex((message) => findPlace(message) >= 0);
  if (last < 0)
    return [...head, ...stored.slice(from), ...held.filter((each) => !places.has(each.id) && !isSummary(each))];
  // The side file may also stand for the results and prompts that follow that reply.
  const covered = stored.slice(findPlace(held[last]) + 1, from);
  let start = last + 1;
  while (covered.some(isResult) && isResult(held[start] ?? {})) start++;
  return [...head, ...held.slice(start + covered.filter((message) => !isResult(message)).length)];
}

/** Leaves the messages alone unless the side file is one of ours, and fits them. */
async function rewriteMessages(file: string, held: Json[]): Promise<Json[]> {
  const side = await readJson(sideFileOf(file));
  if (!side.foldcheck) return held;
  const stored = objects((await readJson(file)).messages).filter(
    ({ metadata }) => object(metadata).displayOnly !== true,
  );
  const isUsable = !side.source_message_count || fits(side, stored);
  // A subagent's messages are in no part of this transcript.
  const ids = new Set(stored.map(({ id }) => id));
  const isThisSession = held.some((message) => ids.has(message.id) || isSummary(message));
  return isUsable && isThisSession ? applySideFile(side, stored, held) : held;
}

/** Gives each message the id and metadata of the one that has its role and its place among those of that role. */
function restoreIds(messages: Json[], withIds: Json[]): Json[] {
  const [replies, others] = [withIds.filter(isReply), withIds.filter((message) => !isReply(message))];
  if (replies.length !== messages.filter(isReply).length) return messages;
  return messages.map((message) => {
    const { id, metadata } = (isReply(message) ? replies : others).shift() ?? {};
    return { id, metadata, ...message };
  });
}

/** Cline builds each request twice from the same messages. Only the first time have they ids, and only the second is sent. */
export function makeMessageBuilder(sessionId: string): (messages: Json[]) => Promise<Json[]> {
  const file = transcriptIn(join(sessionsFolder(), sessionId));
  let withIds: Json[] = [];
  return async (messages) => {
    if (messages.some(({ id }) => id)) withIds = messages;
    const held = withIds === messages ? messages : restoreIds(messages, withIds);
    const rewritten = await rewriteMessages(file, held);
    return rewritten === held ? messages : rewritten;
  };
}
