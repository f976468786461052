// Finds the bullet of a record that holds a fact in full.
import type { Fact } from "../facts/fact.ts";
import { groupBy } from "../lists.ts";
import type { RecordItem, Section } from "./layout.ts";
import { CLIP_MARK, quoteLine } from "./quote.ts";

/** Whether a reply holds a question that was quoted from it. */
const asks = (reply: string, question: string): boolean =>
  quoteLine(reply, reply.length).includes(question.replace(/…$/, ""));

export function recordedFinder(sections: readonly Section[]): (fact: Fact) => RecordItem | undefined {
  const all: { item: RecordItem; kind: string; reply: string }[] = [];
  for (const { name, items } of sections) {
    let reply = "";
    for (const item of items) {
      if (item.speaker === "agent") reply = item.text;
      else all.push({ item, kind: item.speaker === "user" ? "words" : (item.speaker ?? name), reply });
    }
  }
  const byText = groupBy(all, ({ item }) => item.text);
  /** A fact may leave out the middle of a paste, which the record can still have. */
  const holding = (pieces: string[]) =>
    pieces.length < 2 ? [] : all.filter(({ item }) => pieces.every((piece) => item.text.includes(piece.trim())));
  return ({ kind, text, question }) =>
    (byText.get(text) ?? holding(text.split(CLIP_MARK))).findLast(
      (found) => found.kind === kind && (!question || found.item.question === question || asks(found.reply, question)),
    )?.item;
}
