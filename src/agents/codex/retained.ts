// Codex's approval reviewer learns what the person allowed from a list of the conversation's messages, which Codex
// keeps beside the history. A checkpoint without that list empties it.
import { count, isObject, type Json, object, objects, text } from "../../core/json.ts";
import { textOf } from "../content.ts";

const EMPTY: Json = {
  verified_answers: [],
  incomplete: false,
  user_messages: [],
  user_messages_incomplete: false,
  assistant_messages: [],
  assistant_messages_incomplete: false,
  next_order: 0,
};

export class RetainedContext {
  /** Records of the person's answers, which Codex adds to the list as it loads them. */
  answers: Json[] = [];
  private stored?: Json;
  /** The messages since the last checkpoint with a list. */
  private added: { role: unknown; message: Json }[] = [];
  /** What Codex notes beside each item, by the item's id. */
  private readonly metadata = new Map<unknown, Json>();

  take(record: Json): void {
    const payload = object(record.payload);
    if (record.type === "retained_context") this.answers.push(payload);
    else if (record.type === "response_item") this.takeItem(payload, record.metadata);
    else if (record.type === "compacted") this.takeCheckpoint(payload);
  }

  /** The fields of a checkpoint with this history. None for a rollout from before Codex kept the list. */
  checkpointFields(history: Json[]): Json {
    if (!this.stored && !this.added.length) return {};
    const stored = this.stored ?? EMPTY;
    const list = (role: string) => [
      ...objects(stored[`${role}_messages`]),
      ...this.added.flatMap((each) => (each.role === role ? each.message : [])),
    ];
    const next_order = this.added.reduce(
      (next, { message }) => Math.max(next, count(message.order) + 1),
      count(stored.next_order),
    );
    return {
      replacement_history_metadata: history.map(({ id }) => this.metadata.get(id) ?? { client_authored: false }),
      retained_context: { ...stored, user_messages: list("user"), assistant_messages: list("assistant"), next_order },
    };
  }

  private takeItem(item: Json, metadata: unknown): void {
    if (!isObject(metadata)) return;
    if (item.id) this.metadata.set(item.id, metadata);
    if (!isObject(metadata.retained_source)) return;
    const { id, revision, complete } = metadata.retained_source;
    const { role, turn_id, message_id } = object(id);
    const order = count(metadata.user_input_order);
    this.added.push({ role, message: { revision, order, turn_id, message_id, text: textOf(item.content), complete } });
  }

  private takeCheckpoint(checkpoint: Json): void {
    const noted = objects(checkpoint.replacement_history_metadata);
    for (const [index, { id }] of objects(checkpoint.replacement_history).entries()) {
      if (text(id) && noted[index]) this.metadata.set(id, noted[index]);
    }
    if (!isObject(checkpoint.retained_context)) return;
    this.stored = checkpoint.retained_context;
    this.added = [];
    // Codex's own list takes the answers in. Ours is followed by their records.
    if (!checkpoint.foldcheck) this.answers = [];
  }
}
