// The summaries of a chat. Each stands for everything up to and including one round, and is held by a request.
import { count, isObject, type Json, object, objects, text } from "../../core/json.ts";
import { type Mark, readMark } from "../../core/session/transcript.ts";
import { metadataOf, roundsOf } from "./messages.ts";

/** An undo takes a summary out of Copilot's fields, and keeps it in a list under this key. A stored format. */
export const UNDOS = "foldcheckUndos";

/** `request` is an index. `order` is above 0 for what we appended, and counts that through the whole chat. */
interface Placed {
  request: number;
  order: number;
  mark?: Mark;
}

export interface Summary extends Placed {
  stored: Json;
  round: string;
  text: string;
}

export type ChatUndo = Placed & { mark: Mark };

/** Copilot applies the last of these, and looks at `summary` only if there is no list. */
export function listedIn(request: Json): Json[] {
  const { summaries, summary } = metadataOf(request);
  return objects(summaries ?? [summary]);
}

export const summaryOf = (stored: Json, request: number): Summary => ({
  stored,
  request,
  round: text(stored.toolCallRoundId),
  text: text(stored.text),
  order: count(stored.foldcheckOrder),
  mark: readMark(stored.foldcheck),
});

export const isSameText = (a: Summary, b: Summary): boolean => a.round === b.round && a.text === b.text;
export const isSame = (a: Summary, b: Summary): boolean =>
  isSameText(a, b) && a.request === b.request && a.mark?.id === b.mark?.id;

/** Every summary once, also those that were undone, and the undos. */
export function summariesOf(requests: Json[]): { summaries: Summary[]; undos: ChatUndo[] } {
  const summaries: Summary[] = [];
  const add = (summary: Summary, equals: typeof isSame) =>
    !!summary.text && !summaries.some((other) => equals(summary, other)) && summaries.push(summary) > 0;
  requests.forEach((request, at) => {
    for (const stored of listedIn(request)) add(summaryOf(stored, at), isSame);
  });
  requests.forEach((request, at) => {
    for (const { id, summary } of roundsOf(request)) {
      add(summaryOf({ toolCallRoundId: id, text: summary }, at), isSameText);
    }
  });
  const undos = requests.flatMap((request, at) =>
    objects(metadataOf(request)[UNDOS]).flatMap((note): ChatUndo[] => {
      const mark = readMark(note.foldcheck);
      // An undo whose summary is still in Copilot's fields was not written to its end.
      const isDone =
        mark && isObject(note.summary) && add(summaryOf(object(note.summary), count(note.request)), isSame);
      return isDone ? [{ request: at, order: count(note.order), mark }] : [];
    }),
  );
  return { summaries, undos };
}
