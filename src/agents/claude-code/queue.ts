// Follows the prompts and notifications that came during a turn. Older versions sent them but did not store them as messages.

import { instant, isObject, type Json, text, tryParse } from "../../core/json.ts";
import { type Entry, makeEntry } from "../../core/session/message.ts";
import { textOf } from "../content.ts";
import { readNotifications } from "../notifications.ts";
import type { Link } from "./links.ts";
import { isFromPerson, readTyped } from "./typed.ts";

type Item = Pick<Entry, "content" | "typed" | "pastes" | "kind" | "name" | "body" | "endings">;

interface Remembered {
  entry: Entry;
  link: Link;
}

function readItem(record: Json): Item {
  const content = textOf(record.content);
  const isNotice = content.startsWith("{") && isObject(tryParse(content));
  const own = isFromPerson(record) && !isNotice ? readTyped(content, record) : undefined;
  return { content, ...(own ?? readNotifications(content)) };
}

export class PromptQueue {
  private waiting: Item[] = [];
  /** How many items were dequeued without being named. The messages that they become tell which they were. */
  private dequeued = 0;
  /** The prompts that have joined the turn since the last reply. */
  private joined: Remembered[] = [];
  /** The notifications that have not been seen as messages. */
  private readonly notices: Remembered[] = [];

  /** An item is dequeued into a message of its own, or removed when it joins the turn, after the link `newest`. */
  operate(record: Json, line: number, newest: Link | undefined): void {
    const named = readItem(record);
    const remember = (item: Item, link: Link) => {
      const entry = makeEntry({ id: `queued:${line}`, line, time: instant(record.timestamp), role: "user", ...item });
      link.queued = [...(link.queued ?? []), entry];
      return { entry, link };
    };
    if (record.operation === "enqueue") {
      this.waiting.push(named);
      // Some versions store nothing more of a notification, so this is all that tells of the job's end.
      if (named.kind && !named.typed && newest) this.notices.push(remember(named, newest));
    } else if (record.operation === "popAll") this.waiting = this.waiting.filter(({ typed }) => !typed);
    else if (record.operation === "dequeue" && !named.content) this.dequeued++;
    else {
      // Prompts go before notices.
      const item = named.content
        ? (this.take(({ content }) => content === named.content) ?? named)
        : (this.take(({ typed }) => !!typed) ?? this.waiting.shift());
      const isSent = record.operation === "remove" && /^$|absorbed/.test(text(record.reason));
      if (isSent && item?.typed && newest) this.joined.push(remember(item, newest));
    }
  }

  /** A stored message knows best who wrote it, so it takes the place of the item that it came from. */
  see({ entries, reply, prompt = entries.find(({ role }) => role === "user")?.content }: Link): void {
    if (reply) {
      this.waiting.splice(0, this.dequeued);
      this.dequeued = 0;
      this.joined = [];
    } else if (prompt) {
      withdraw(this.notices, ({ content }) => prompt.includes(content));
      if (withdraw(this.joined, ({ content }) => content === prompt)) return;
      if (this.dequeued && this.take(({ content }) => content === prompt)) this.dequeued--;
    }
  }

  private take(matches: (item: Item) => boolean): Item | undefined {
    const index = this.waiting.findIndex(matches);
    return index < 0 ? undefined : this.waiting.splice(index, 1)[0];
  }
}

/** Takes back the first entry that matches, and says whether there was one. */
function withdraw(list: Remembered[], matches: (entry: Entry) => boolean): boolean {
  const at = list.findIndex(({ entry }) => matches(entry));
  const [twin] = at < 0 ? [] : list.splice(at, 1);
  if (twin) twin.link.queued = twin.link.queued?.filter((entry) => entry !== twin.entry);
  return !!twin;
}
