// Which session each continued session came from. Only this store says so: a session's own text grants no access.
import * as v from "valibot";
import type { Entry } from "../core/session/message.ts";
import type { Mark } from "../core/session/transcript.ts";
import { SUMMARY_CLOSE, SUMMARY_OPEN } from "../core/session/wrapper.ts";
import { Store } from "../files/store.ts";
import type { Session } from "./agent.ts";

const ContinuationSchema = v.object({
  /** The new session's address. Where the text was only handed on, this is the source's. */
  file: v.string(),
  source: v.string(),
  /** The source as it was then: its id, the id of its last message, and its size in bytes. */
  end: v.optional(v.object({ session: v.string(), entry: v.string(), bytes: v.number() })),
  /** The person's edits to the opening, as a fold's mark holds them. */
  mark: v.optional(v.unknown()),
});
export type Continuation = v.InferOutput<typeof ContinuationSchema>;

/**
 * Keyed by the opening's text, so that a session is recognised after a move or a fork, and in an agent into which the
 * text was pasted. Records without `end` are keyed by the new session's address.
 */
export const continuations = new Store("continuations", ContinuationSchema);

/** The summary within a message, without the white space that a paste can change. "" if there is none. */
function toOpeningKey(text: string): string {
  const start = text.indexOf(SUMMARY_OPEN);
  const end = text.indexOf(SUMMARY_CLOSE, start);
  return start < 0 || end < 0 ? "" : text.slice(start, end).replace(/\s+/g, "");
}

/** Records that a session which opens with this text continues `source`, as that is now. */
export function linkOpening(text: string, source: Session, mark: Mark, file = source.file): Promise<void> {
  const end = { session: source.id, entry: source.history.at(-1)?.id ?? "", bytes: source.span.end };
  return continuations.put(toOpeningKey(text), { file, source: source.file, end, mark });
}

/** The message before the first reply that holds one of our summaries, and the record of where it came from. */
export async function findContinuation({
  file,
  history,
}: Pick<Session, "file" | "history">): Promise<{ opening: Entry; link: Continuation } | undefined> {
  const first = history.find(({ role, content }) => role === "assistant" || (role === "user" && toOpeningKey(content)));
  if (first?.role !== "user") return undefined;
  const link = (await continuations.get(toOpeningKey(first.content))) ?? (await continuations.get(file));
  return link && { opening: first, link };
}
