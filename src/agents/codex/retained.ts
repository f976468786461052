// Codex's approval reviewer learns what the person allowed from a list of the conversation's messages, which Codex
// keeps beside the history. A checkpoint without that list empties it.
import { count, isObject, type Json, object, objects, text } from "../../core/json.ts";
import { isPrompt } from "../../core/session/message.ts";
import type { Transcript } from "../../core/session/transcript.ts";
import { textOf } from "../content.ts";

const EMPTY: Json = {
  verified_answers: [],
  incomplete: false,
  user_messages: [],
  user_messages_incomplete: false,
  assistant_messages: [],
  assistant_messages_incomplete: false,
};

export class RetainedContext {
  /** Records of the person's answers, which Codex adds to the list as it loads them. */
  answers: Json[] = [];
  private stored = EMPTY;
  private nextOrder = 0;
  /** The messages since the last checkpoint with a list. */
  private added: { item: Json; source: Json }[] = [];
  /** What Codex notes beside each item, by the item's id. */
  private readonly metadata = new Map<unknown, Json>();

  take(record: Json): void {
    const payload = object(record.payload);
    if (record.type === "retained_context") this.answers.push(payload);
    else if (record.type === "response_item") this.takeItem(payload, object(record.metadata));
    else if (record.type === "compacted") this.takeCheckpoint(payload);
  }

  /** The fields of a checkpoint with these items. `history` tells which messages the person typed and let stand. */
  checkpointFields(items: Json[], { history, partial }: Transcript): Json {
    const typed = new Set(history.flatMap((entry) => (isPrompt(entry) ? entry.content : [])));
    const list = (role: string) => [
      ...objects(this.stored[`${role}_messages`]),
      ...this.added.flatMap(({ item, source }) => {
        const said = textOf(item.content);
        return item.role === role && (source.revision || typed.has(said)) ? [{ ...source, text: said }] : [];
      }),
    ];
    const lists = { user_messages: list("user"), assistant_messages: list("assistant") };
    const gap = partial && this.stored === EMPTY && { user_messages_incomplete: true };
    return {
      replacement_history_metadata: items.map(({ id }) => this.metadata.get(id) ?? { client_authored: false }),
      retained_context: { ...this.stored, ...lists, ...gap, next_order: this.nextOrder },
    };
  }

  private takeItem(item: Json, metadata: Json): void {
    if (item.id && "client_authored" in metadata) this.metadata.set(item.id, metadata);
    const {
      id,
      revision,
      complete = objects(item.content).every((part) => "text" in part),
    } = object(metadata.retained_source);
    // Older versions noted nothing, and Codex numbers their user messages as it loads them.
    const isUnnoted = item.role === "user" && !("history_sequence" in metadata);
    if (!revision && !isUnnoted) return;
    const { turn_id = "", message_id = null } = object(id);
    const order = revision ? count(metadata.user_input_order) : this.nextOrder;
    this.nextOrder = Math.max(this.nextOrder, order + 1);
    this.added.push({ item, source: { revision, order, turn_id, message_id, complete } });
  }

  private takeCheckpoint(checkpoint: Json): void {
    const noted = objects(checkpoint.replacement_history_metadata);
    for (const [index, { id }] of objects(checkpoint.replacement_history).entries()) {
      if (text(id) && noted[index]) this.metadata.set(id, noted[index]);
    }
    if (!isObject(checkpoint.retained_context)) return;
    this.stored = checkpoint.retained_context;
    this.nextOrder = count(this.stored.next_order);
    this.added = [];
    // Codex's own list takes the answers in. Ours is followed by their records.
    if (!checkpoint.foldcheck) this.answers = [];
  }
}
