// Finds the bullet of a record that holds a fact in full.
import type { Fact } from "../facts/fact.ts";
import type { RecordItem, Section } from "./layout.ts";
import { neutralise, quoteLine } from "./quote.ts";

/** Whether a reply holds a question that was quoted from it. */
export const asks = (reply: string, question: string): boolean =>
  quoteLine(reply, reply.length).includes(question.replace(/…$/, ""));

const KINDS = { user: "words", plan: "plan", agent: "", tools: "" };

export function recordedFinder(sections: readonly Section[]): (fact: Fact) => RecordItem | undefined {
  const byText = new Map<string, { item: RecordItem; kind: string; reply: string }[]>();
  for (const { name, items } of sections) {
    let reply = "";
    for (const item of items) {
      if (item.speaker === "agent") reply = item.text;
      if (item.speaker === "agent" || item.speaker === "tools") continue;
      const same = byText.get(item.text) ?? [];
      same.push({ item, kind: item.speaker ? KINDS[item.speaker] : name, reply });
      byText.set(item.text, same);
    }
  }
  return ({ kind, text, whole, question }) =>
    (byText.get(text) ?? (whole ? byText.get(neutralise(whole)) : undefined))?.findLast(
      (found) => found.kind === kind && (!question || found.item.question === question || asks(found.reply, question)),
    )?.item;
}
