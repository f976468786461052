// A fold and an undo are each a new side file. The transcript is never touched.
import { assertShallow, type Json, objects } from "../../core/json.ts";
import { isPrompt } from "../../core/session/message.ts";
import { type Compaction, foldedHistory, type Mark } from "../../core/session/transcript.ts";
import type { Change, Fold } from "../agent.ts";
import { sideFileOf } from "./files.ts";
import { SUMMARY_KIND } from "./messages.ts";
import type { Replay } from "./replay.ts";
import { keyOf, SIDE_VERSION } from "./side-file.ts";

/** `was` is the side file's text as it was read. */
export interface SideFileTarget {
  file: string;
  id: string;
  replay: Replay;
  was?: string;
}

/** Cline ignores a side file that is tied to no message, and sends the whole transcript. */
const NO_COMPACTION = { source_message_count: 0, messages: [] };

function change({ file, id, replay, was }: SideFileTarget, content: Json, mark: Mark): Change {
  const foldcheck = { ...mark, writtenAfter: replay.messages.length };
  const updated_at = new Date().toISOString();
  const state = { version: SIDE_VERSION, conversation_id: id, ...content, updated_at, foldcheck };
  assertShallow(state);
  const text = JSON.stringify({ ...state, foldcheck: { ...foldcheck, earlier: replay.states } }, null, 2);
  return { sideFile: sideFileOf(file), text: `${text}\n`, was };
}

/** A provider refuses thinking that was signed over another history. Unsigned thinking stays, as some require it. */
function dropSignedThinking(message: Json): Json {
  const isSigned = ({ type, signature }: Json) => type === "redacted_thinking" || (type === "thinking" && signature);
  const content = objects(message.content).filter((block) => !isSigned(block));
  return content.length ? { ...message, content } : message;
}

export function foldChange(target: SideFileTarget, { cut, summary, mark, tokensBefore }: Fold): Change {
  const { messages, sent, from, timeline } = target.replay;
  const kept = timeline.context.slice(cut);
  const start = sent.findIndex(({ entries }) => entries.some((entry) => entry === kept[0]));
  const tail = start < 0 ? [] : sent.slice(start).map(({ message }) => message);
  // Only a reply is sure to keep its id on resume, so the side file reaches up to the last one where it can.
  const afterReply = messages.findLastIndex(({ role }) => role === "assistant") + 1;
  const end = Math.max(afterReply, from, messages.length - tail.length);
  const userRunSpan = foldedHistory(timeline.history, kept).filter(isPrompt).length;
  const metadata = { kind: SUMMARY_KIND, displayRole: "system", userRunSpan, summary, tokensBefore };
  const copies = tail.slice(0, tail.length - (messages.length - end)).map(dropSignedThinking);
  const content = {
    source_message_count: end,
    source_last_message_key: keyOf(messages[end - 1] ?? {}),
    messages: [{ role: "user", content: [{ type: "text", text: summary }], metadata }, ...copies],
  };
  return change(target, content, mark);
}

export const undoChange = (target: SideFileTarget, { id }: Compaction, mark: Mark): Change =>
  change(target, target.replay.replaced.get(id) ?? NO_COMPACTION, mark);
