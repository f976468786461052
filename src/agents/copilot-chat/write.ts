// The records that fold a chat and undo that. VS Code reads them when its window next loads.
import { InputError } from "../../core/errors.ts";
import { isObject, type Json, list, object } from "../../core/json.ts";
import type { Compaction, Mark } from "../../core/session/transcript.ts";
import type { Fold } from "../agent.ts";
import { deleteRecord, type Path, setRecord } from "./log.ts";
import { metadataOf, roundsOf, shownReply } from "./messages.ts";
import type { ChatReplay } from "./replay.ts";
import { isSame, listedIn, summaryOf, UNDOS } from "./summaries.ts";

const metadataPath = (request: number): Path => ["requests", request, "result", "metadata"];

/** VS Code cannot load a chat in which a record's path leads through something that is missing. */
function setMetadata({ requests }: ChatReplay, request: number, fields: Json): Json[] {
  const path = metadataPath(request);
  if (!isObject(requests[request]?.result)) return [setRecord(path.slice(0, -1), { metadata: fields })];
  if (!isObject(object(requests[request]?.result).metadata)) return [setRecord(path, fields)];
  return Object.entries(fields).map(([name, value]) => setRecord([...path, name], value));
}

/** What we append goes on the newest request that has ended, because VS Code writes a result only once. */
const lastEnded = ({ requests }: ChatReplay): number => requests.findLastIndex(({ result }) => isObject(result));
const nextOrder = ({ appended }: ChatReplay): number => (appended.at(-1)?.order ?? 0) + 1;

export function foldRecords(replay: ChatReplay, { cut, summary, mark }: Fold): Json[] {
  if (!cut) return [];
  const end = replay.roundEnds.get(replay.timeline.context[cut - 1]?.id ?? "");
  if (!end) throw new InputError("Copilot Chat can keep only what follows a whole step. Move the cut.");
  const holder = Math.max(lastEnded(replay), end.request);
  const toolCallRoundId = end.round || mark.id;
  const ours = { toolCallRoundId, text: summary, time: Date.now(), foldcheck: mark, foldcheckOrder: nextOrder(replay) };
  const summaries = [...listedIn(object(replay.requests[holder])), ours];
  if (end.round) return setMetadata(replay, holder, { summaries });

  // Copilot makes up such a round for a request that has none, but under a new id each time.
  const response = shownReply(object(replay.requests[end.request]));
  const toolCallRounds = [{ id: toolCallRoundId, response, toolCalls: [], foldcheck: true }];
  if (end.request === holder) return setMetadata(replay, holder, { toolCallRounds, summaries });
  return [...setMetadata(replay, end.request, { toolCallRounds }), ...setMetadata(replay, holder, { summaries })];
}

/** The note comes first and the list last, so the summary stays in force until the last record is whole. */
export function undoRecords(replay: ChatReplay, { id }: Compaction, mark: Mark): Json[] {
  const summary = replay.summaries.get(id);
  if (!summary) throw new InputError("That compaction is no longer in the chat.");
  const { request, stored, round, text } = summary;
  const holder = lastEnded(replay);
  const note = { foldcheck: mark, order: nextOrder(replay), request, summary: stored };
  const notes = [...list(metadataOf(object(replay.requests[holder]))[UNDOS]), note];
  const copies = replay.requests.flatMap((each, at) =>
    roundsOf(each).flatMap((copy, index): Json[] =>
      copy.id === round && copy.summary === text
        ? [deleteRecord([...metadataPath(at), "toolCallRounds", index, "summary"])]
        : [],
    ),
  );
  const summaries = listedIn(object(replay.requests[request])).filter(
    (one) => !isSame(summaryOf(one, request), summary),
  );
  return [
    ...setMetadata(replay, holder, { [UNDOS]: notes }),
    ...copies,
    ...setMetadata(replay, request, { summaries }),
  ];
}

/** Puts our mark on a summary that Copilot stored for a `/compact` that we answered. */
export function labelRecords(replay: ChatReplay, { id }: Compaction, mark: Mark): Json[] {
  const { request = -1, stored } = replay.summaries.get(id) ?? {};
  const isOfCommand = stored && metadataOf(object(replay.requests[request])).summary === stored;
  return isOfCommand ? [setRecord([...metadataPath(request), "summary", "foldcheck"], mark)] : [];
}
