// What an earlier summary contributes when the messages that it stood for are gone.
import { oncePer } from "../memo.ts";
import type { LabelSpeaker } from "../record/labels.ts";
import { layoutOf, type RecordItem } from "../record/layout.ts";
import { withoutOpening } from "../record/opening.ts";
import { neutralise } from "../record/quote.ts";
import { RESTORED_BY_AGENT, type SectionName, SOME_LEFT_OUT } from "../record/sections.ts";
import { type Entry, isPrompt } from "../session/message.ts";
import type { Said } from "./conversation.ts";
import type { Fact, FoldedHistory } from "./fact.ts";
import { makeFact, sourceOf } from "./make.ts";

export interface Carried {
  /** Read back from our record. The person's words are in `said`. */
  facts: Fact[];
  said: Said[];
  /** The prose of a summary of ours, or all of someone else's. */
  account: string;
  /** The summary that it comes from. */
  entry?: Entry;
  /** How many turns came before the history's first. */
  turns: number;
}

export const carriedBy = oncePer(({ history, partial }: FoldedHistory): Carried => {
  const carried: Carried = { facts: [], said: [], account: "", turns: 0 };
  if (!partial) return carried;
  const start = history.findIndex((entry) => !entry.isSummary && (isPrompt(entry) || entry.role === "assistant"));
  const leading = history.slice(0, start < 0 ? undefined : start).filter((entry) => entry.isSummary);
  // Later summaries know nothing beyond the first one and the originals that follow it.
  const first = history.find((entry) => entry.isSummary && entry.content.trim().length >= 40);
  for (const entry of leading.length || !first ? leading : [first]) readBack(entry, carried);
  if (leading.length) carried.turns = carried.said.reduce((most, { turn }) => Math.max(most, turn), 0);
  return carried;
});

const SPOKEN: LabelSpeaker[] = ["user", "agent", "plan"];
/** Unless they name a session, the lines that the summary refers to are gone, and the same numbers now fetch something else. */
const DEAD_REFERENCE = /, line \d+(?=[:,])| \(line \d+\)|(?<=\()line \d+: /g;

function readBack(entry: Entry, carried: Carried): void {
  const { prose, sections } = layoutOf(entry.content);
  carried.entry = entry;
  const addAccount = (more: string) => {
    carried.account = `${carried.account}\n\n${more}`.trim();
  };
  addAccount(withoutOpening(prose.map(({ start, end }) => entry.content.slice(start, end)).join("\n\n")));
  let turn = 1;
  for (const { name, items } of sections) {
    for (const item of items.filter(({ text }) => text && `- ${text}` !== SOME_LEFT_OUT)) {
      const { speaker, text, question } = item;
      const { line } = entry;
      turn = item.turn ?? turn;
      if (name === "earlier") addAccount(text);
      else if (name === "state" || name === "report" || (speaker && !SPOKEN.includes(speaker))) {
        // Later work may have changed a state, so it goes on as a part of the conversation.
        const start = speaker === "tools" ? item.body.start : item.start + 2;
        const told = entry.content.slice(start, speaker === "tools" ? item.body.end : item.end);
        const oneLine = told.replace(/\s*\n(?:`{3,}\n?)?/g, " ").replace(DEAD_REFERENCE, "");
        carried.said.push({ speaker: "tools", text: oneLine.trim(), turn, line, entry });
      } else if (!speaker) carried.facts.push(...readFact(name, item, entry));
      else if (name !== "middle") carried.said.push({ speaker, text, turn, line, entry, question });
    }
  }
  // Older records list each speaker apart.
  carried.said.sort((a, b) => a.turn - b.turn);
}

function readFact(name: SectionName, { text, state, name: title, turn = 1 }: RecordItem, entry: Entry): Fact[] {
  // Pins are stored apart and come with the material. One that does not is still the person's, and has no other copy.
  const kind = name === "pin" ? "note" : name;
  if (kind !== "note" && kind !== "supplied" && kind !== "instructions" && kind !== "file" && kind !== "task")
    return [];
  return text === RESTORED_BY_AGENT
    ? []
    : [makeFact(kind, neutralise(text), { state, name: title, source: sourceOf(entry, turn) })];
}
