// Puts a whole summary together: lists the candidates, chooses among them once, and renders the choice.
import { neutralise } from "../record/quote.ts";
import { FOOTER_RULE } from "../record/sections.ts";
import { CHARS_PER_TOKEN } from "../session/message.ts";
import { SUMMARY_CLOSE, SUMMARY_OPEN } from "../session/wrapper.ts";
import type { Budget } from "./budget.ts";
import { listCandidates, type Subject } from "./candidates.ts";
import { choose } from "./choose.ts";
import type { Item } from "./item.ts";
import { listItems, renderSummary } from "./render.ts";

export interface SummaryParts extends Subject {
  budget: Budget;
  /** It is never cut. */
  prose: string;
  /** A model's or the person's prose costs no must-keep fact its place, so it can take the summary over its budget. */
  isProseGiven: boolean;
  /** One closing line. It gives way if the must-keep facts need its room. */
  footer?: string;
  /** The last thing that is done to each piece of the text. */
  clean(text: string): string;
}

const WRAPPER_SIZE = SUMMARY_OPEN.length + SUMMARY_CLOSE.length + 2;

export function composeSummary(parts: SummaryParts): { summary: string; items: Item[] } {
  const { material, budget, isProseGiven, footer, clean } = parts;
  const prose = neutralise(parts.prose).trim();
  const closing = footer ? `\n\n${FOOTER_RULE}\n${neutralise(footer.replace(/\s*\n\s*/g, " "))}` : "";
  const roomIn = (tokens: number) => Math.floor(tokens * CHARS_PER_TOKEN) - WRAPPER_SIZE - prose.length;
  const candidates = listCandidates(parts, roomIn(budget.usual));
  const { selection, added, hasFooter } = choose(candidates, {
    usual: roomIn(budget.usual),
    extended: roomIn(budget.extended),
    most: roomIn(budget.most),
    overdraft: isProseGiven ? prose.length : 0,
    traffic: budget.traffic * CHARS_PER_TOKEN,
    footer: closing.length,
  });
  const { all, conversation } = candidates;
  const sheet = { candidates: [...all, ...added], conversation, selection, prose, closing: hasFooter ? closing : "" };
  // Session text can hold half of a surrogate pair, which model APIs reject.
  const { summary, spans } = renderSummary(sheet, (text) => clean(text).replace(/\p{Surrogate}/gu, "\ufffd"));
  return { summary, items: listItems(material.history, sheet, spans) };
}
