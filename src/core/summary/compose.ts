// Puts a whole summary together: prose, record and footer in our wrapper.
import type { Fact, FoldedHistory } from "../facts/fact.ts";
import { neutralise } from "../record/quote.ts";
import { FOOTER_RULE } from "../record/sections.ts";
import { CHARS_PER_TOKEN } from "../session/message.ts";
import { SUMMARY_CLOSE, SUMMARY_OPEN } from "../session/wrapper.ts";
import { accountFor } from "./account.ts";
import type { Budget } from "./budget.ts";
import { fillSheet } from "./fill.ts";
import type { Edits, Item } from "./item.ts";
import { putSqueezed, putWhole } from "./must-keep.ts";
import { withShortPaths } from "./paths.ts";
import { type GapMarks, Sheet } from "./sheet.ts";
import { layOutSlots, type Slots } from "./slots.ts";

export interface SummaryParts {
  material: FoldedHistory;
  facts: Fact[];
  budget: Budget;
  /** It is never cut. */
  prose: string;
  /** A model's or the person's prose costs no must-keep fact its place, so it can take the summary over its budget. */
  isProseGiven: boolean;
  /** One closing line. It gives way if the must-keep facts need its room. */
  footer?: string;
  /** What should stay when room is short. */
  focus?: string;
  edits?: Edits;
}

const WRAPPER_SIZE = SUMMARY_OPEN.length + SUMMARY_CLOSE.length + 2;

export function composeSummary(parts: SummaryParts): { summary: string; items: Item[] } {
  const summary = composeText(parts);
  const said = new Map(accountFor(parts.material, summary).messages.map((message) => [message.entryId, message]));
  const items = parts.material.history.map(({ id, line, tokens, role }): Item => {
    const { speaker, status, span } = said.get(id) ?? {};
    const fate = status === "whole" ? "quoted" : status === "shortened" ? status : "pointed";
    const kind = speaker === "user" ? "prompt" : speaker ? "reply" : role === "tool" ? "output" : "call";
    return { id, line, tokens, author: speaker ?? (role === "tool" ? "tool" : "agent"), kind, fate, span };
  });
  return { summary, items };
}

function composeText({ material, facts, budget, prose, isProseGiven, footer, focus }: SummaryParts): string {
  const opening = neutralise(prose).trim();
  const roomIn = (tokens: number) => Math.floor(tokens * CHARS_PER_TOKEN) - WRAPPER_SIZE - opening.length;
  const most = roomIn(budget.most) + (isProseGiven ? opening.length : 0);
  const mustKeep = facts.filter((fact) => fact.mustKeep);
  const layOut = (kept: Fact[], limit: number, marks: GapMarks = "each"): Slots => {
    const slots = layOutSlots(material, withShortPaths(kept, roomIn(budget.usual) / 20), new Sheet(marks));
    slots.sheet.limit = limit;
    return slots;
  };
  const withAllWhole = (limit: number, marks: GapMarks): Slots | undefined => {
    const slots = layOut(withoutRepeatedNotes(mustKeep), limit, marks);
    return putWhole(slots.sheet, slots.mustKeep) ? slots : undefined;
  };

  let closing = footer ? `\n\n${FOOTER_RULE}\n${neutralise(footer.replace(/\s*\n\s*/g, " "))}` : "";
  // The marks of gaps can take as much room as short messages do, so they give way before a must-keep fact does.
  let slots = withAllWhole(roomIn(budget.most), "each") ?? withAllWhole(most, "first");
  if (slots) {
    const { sheet } = slots;
    if (closing.length > sheet.room) closing = "";
    // However much the person wrote, half of the usual room is left for the rest, as far as the budget can be extended.
    const wanted = Math.max(roomIn(budget.usual), sheet.used + Math.floor(roomIn(budget.usual) / 2));
    sheet.limit = Math.min(wanted, roomIn(budget.extended)) - closing.length;
  } else {
    // Once facts are lost anyway, the way back to them and where the work stands are worth a little room.
    if (closing.length > most / 8) closing = "";
    slots = layOut(mustKeep, most - closing.length);
    putSqueezed(slots.sheet, slots.mustKeep, most / 8);
    slots.sheet.limit = roomIn(budget.most) - closing.length;
  }
  fillSheet(slots, { material, facts, focus, filled: roomIn(budget.filled) - closing.length });
  const summary = `${SUMMARY_OPEN}\n${opening}${slots.sheet.text()}${closing}\n${SUMMARY_CLOSE}`;
  // Session text can hold half of a surrogate pair, which model APIs reject.
  return summary.replace(/\p{Surrogate}/gu, "\ufffd");
}

/** A fact that was once restored is carried as a note, which is needed only while the fact itself has no room. */
function withoutRepeatedNotes(facts: Fact[]): Fact[] {
  const isNote = ({ kind }: Fact) => kind === "note" || kind === "supplied";
  const texts = new Set(facts.flatMap((fact) => (isNote(fact) ? [] : fact.text)));
  return facts.filter((fact) => !isNote(fact) || !texts.has(fact.text));
}
